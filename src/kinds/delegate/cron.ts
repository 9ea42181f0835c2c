import { Cron } from "croner";

export interface Schedule {
  cron: string;
  zone: string;
  /** False never makes up for a run that was missed. */
  late?: boolean;
}

export interface Due {
  /** The time of the one run to start now, if any. */
  run?: number;
  /** The times that get no run: how many, the first and the last. */
  missed?: { count: number; first: number; last: number; uncounted?: true };
  /** Undefined if the pattern has no more times. */
  next?: number;
}

/** A busy or restarting worker is not a missed run. */
const GRACE_MS = 300_000;
const MAX_COUNTED = 2000;

export function nextTime({ cron, zone }: Schedule, after: number): number | undefined {
  const pattern = new Cron(cron, { timezone: zone });
  // In the hour that a clock repeats, the next wall time may be one that has already passed.
  let time = pattern.nextRun(new Date(after));
  while (time && time.getTime() <= after) time = pattern.nextRun(new Date(time.getTime() + 1000));
  return time?.getTime();
}

/** The last time up to `now`, found by halving from a known one. Croner's `previousRuns` can disagree with `nextTime`. */
function lastTime(schedule: Schedule, known: number, now: number): number {
  let last = known;
  let end = now;
  while (end - last >= 1000) {
    const middle = Math.floor((last + end) / 2);
    const time = nextTime(schedule, middle);
    if (time !== undefined && time <= now) last = time;
    else end = middle;
  }
  return last;
}

/** What to do at `now` about a schedule that fell due at `dueAt`: at most one run. */
export function dueNow(schedule: Schedule, dueAt: number, now: number): Due {
  const times = [dueAt];
  let next = nextTime(schedule, dueAt);
  for (; next !== undefined && next <= now && times.length < MAX_COUNTED; ) {
    times.push(next);
    next = nextTime(schedule, next);
  }
  const uncounted = next !== undefined && next <= now;
  if (uncounted) {
    times.push(lastTime(schedule, next as number, now));
    next = nextTime(schedule, now);
  }
  const mayRun = schedule.late !== false || now - (times.at(-1) as number) <= GRACE_MS;
  const run = mayRun ? times.pop() : undefined;
  if (times.length === 0) return { run, next };
  const missed = { count: times.length, first: dueAt, last: times.at(-1) as number };
  return { run, next, missed: uncounted ? { ...missed, uncounted } : missed };
}
