import { expect, test } from "vitest";
import { dueNow, nextTime } from "./cron.js";

const at = Date.parse;

test("a schedule made in the hour that repeats does not fire in the past", () => {
  const schedule = { cron: "30 1 * * *", zone: "America/New_York" };
  const now = at("2030-11-03T01:10-05:00");
  expect(nextTime(schedule, now)).toBeGreaterThan(now);
});

test("a run a little late is no missed run, even where lateness is forbidden", () => {
  const dueAt = at("2030-01-07T10:00Z");
  expect(dueNow({ cron: "0 10 * * *", zone: "UTC", late: false }, dueAt, dueAt + 60_000)).toEqual({
    run: dueAt,
    next: at("2030-01-08T10:00Z"),
  });
});

test("a year of missed minutes gives one run, without counting them all", () => {
  const now = at("2031-01-07T10:00:30Z");
  expect(dueNow({ cron: "* * * * *", zone: "UTC" }, at("2030-01-07T10:00Z"), now)).toMatchObject({
    run: at("2031-01-07T10:00Z"),
    next: at("2031-01-07T10:01Z"),
    missed: { uncounted: true },
  });
});

test.each([
  ["just before a tick", "* * * * *", "UTC", "2031-01-07T10:00:59.500Z", "2031-01-07T10:00Z"],
  ["on a tick", "* * * * *", "UTC", "2031-01-07T10:00Z", "2031-01-07T10:00Z"],
  ["long after a tick", "* 9 * * 1-5", "UTC", "2031-01-05T20:00Z", "2031-01-03T09:59Z"],
  [
    "before clocks go back",
    "* * * * *",
    "America/New_York",
    "2030-11-03T01:10:30-04:00",
    "2030-11-03T01:10-04:00",
  ],
  [
    "after clocks go back",
    "* * * * *",
    "America/New_York",
    "2030-11-03T02:10:30-05:00",
    "2030-11-03T02:10-05:00",
  ],
  [
    "after clocks go forward",
    "* * * * *",
    "America/New_York",
    "2031-03-09T03:00:30-04:00",
    "2031-03-09T03:00-04:00",
  ],
])(
  "too many missed times to count, woken %s: the run is the last one due",
  (_, cron, zone, now, run) => {
    const due = dueNow({ cron, zone }, at("2030-01-07T09:00Z"), at(now));
    expect(due).toMatchObject({ run: at(run), missed: { uncounted: true } });
    expect(due.next).toBeGreaterThan(at(now));
  },
);

test.each([
  ["America/New_York", "2030-11-03T04:30Z"],
  ["Australia/Lord_Howe", "2031-04-05T14:00Z"],
])("a late run is the current minute's while clocks go back in %s", (zone, from) => {
  for (let step = 0; step < 4; step++) {
    const now = at(from) + step * 2_399_900;
    const due = dueNow({ cron: "* * * * *", zone }, at("2030-01-07T09:00Z"), now);
    const minute = now - (now % 60_000);
    expect(due).toMatchObject({ run: minute, next: minute + 60_000 });
  }
});
