import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";

/** Starts what the fault run and the workers' benchmark start, with a worker frozen. */
const RUN = `
  import { fleetOn } from "./test/real/support/fleet.mjs";
  import { sql, startPostgres } from "./test/real/support/postgres-server.mjs";
  const server = await startPostgres();
  const url = await server.newDatabase();
  const fleet = fleetOn(url);
  const worker = await fleet.ready("m1");
  worker.signal("SIGSTOP");
  const [{ data_directory }] = await sql(url, "SHOW data_directory");
  const folders = [data_directory, fleet.homeOf("m1")];
  console.log(JSON.stringify({ pids: [server.pid(), worker.pid], folders }));`;

function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch {
    return false;
  }
}

test.each(["SIGINT", "SIGTERM"] as const)("%s leaves no server, worker or file", async (signal) => {
  const run = spawn(process.execPath, ["--input-type=module", "--eval", RUN], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void run.kill());
  const [line] = await once(createInterface(run.stdout), "line");
  const { pids, folders } = JSON.parse(line);
  expect(pids.filter(isRunning)).toHaveLength(2);
  expect(folders.filter(existsSync)).toHaveLength(2);

  run.kill(signal);
  await once(run, "exit");
  await expect.poll(() => pids.filter(isRunning), { timeout: 5000 }).toEqual([]);
  expect(folders.filter(existsSync)).toEqual([]);
});
