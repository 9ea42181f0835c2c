// Runs `behest worker` on an empty store and on one with many sleeping tasks, side by side, and
// compares what each uses at rest. Linux only. Usage: node bench/worker.mjs [TASKS] [SECONDS] [DIR]
// Starting the tasks takes minutes. With DIR they are kept there for the next run.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { cpuSeconds } from "./workers/cpu.mjs";

const CLI = fileURLToPath(new URL("../dist/behest.js", import.meta.url));
const SEED = fileURLToPath(new URL("worker/seed.ts", import.meta.url));
const [TASKS = 100_000, SECONDS = 60] = process.argv.slice(2).map(Number);
const KEPT = process.argv[4];
const TARGET = { cpuPercent: 1, memoryRatio: 1.5 };
const WARM_UP_MS = 15_000;

const folder = mkdtempSync(join(tmpdir(), "behest-bench-"));
const empty = { BEHEST_HOME: join(folder, "empty") };
const full = { BEHEST_HOME: KEPT ?? join(folder, "full") };
const workers = [];
try {
  const seeding = ["--import", "tsx", SEED, full.BEHEST_HOME, String(TASKS)];
  const sleeper = execFileSync(process.execPath, seeding, { encoding: "utf8" }).trim();
  for (const env of [empty, full])
    workers.push(
      spawn(process.execPath, [CLI, "worker"], { env, stdio: ["ignore", "ignore", "pipe"] }),
    );
  await Promise.all(workers.map(({ stderr }) => once(stderr, "data")));
  await sleep(WARM_UP_MS);
  const before = workers.map(({ pid }) => cpuSeconds(pid));
  await sleep(SECONDS * 1000);
  const cpu = workers.map(({ pid }, index) => ((cpuSeconds(pid) - before[index]) / SECONDS) * 100);
  const memory = workers.map(residentMegabytes);
  const ratio = memory[1] / memory[0];
  const megabytes = statSync(join(full.BEHEST_HOME, "behest.db")).size / 1e6;

  console.log(`Node ${process.version}, ${cpus().length} cores, load ${loadavg()[0].toFixed(1)}`);
  for (const [index, name] of ["no tasks", `${TASKS} asleep`].entries())
    console.log(
      `${name.padEnd(14)} ${cpu[index].toFixed(2)}% of a core, ${memory[index].toFixed(0)} MB`,
    );
  console.log(`memory ratio   ${ratio.toFixed(2)} (target: at most ${TARGET.memoryRatio})`);
  console.log(`database       ${megabytes.toFixed(0)} MB`);
  // A worker that had stopped looking would also be cheap.
  console.log(`one of them    woke in ${await wakeMs(sleeper)} ms`);
  if (cpu[1] >= TARGET.cpuPercent || ratio > TARGET.memoryRatio) process.exitCode = 1;
} finally {
  await Promise.all(workers.map((worker) => worker.kill() && once(worker, "exit")));
  rmSync(folder, { recursive: true, force: true });
}

function residentMegabytes({ pid }) {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

/** By the journal's own times: from a `tell` in another process until the worker has the task. */
async function wakeMs(task) {
  const behest = (...args) =>
    execFileSync(process.execPath, [CLI, ...args, "--json"], { env: full });
  behest("tell", task, "Wake up");
  for (let tries = 0; tries < 30; tries += 1) {
    const events = JSON.parse(behest("log", task));
    const told = events.findIndex(({ type }) => type === "told");
    if (events[told + 1]) return events[told + 1].at - events[told].at;
    await sleep(1000);
  }
  throw new Error("The worker did not wake the task.");
}
