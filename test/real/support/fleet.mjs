// Real `behest worker` and `behest serve` processes on one database. Needs a build.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { atExit } from "./at-exit.mjs";

const CLI = fileURLToPath(new URL("../../../dist/behest.js", import.meta.url));
const CONFIG = fileURLToPath(new URL("fleet-config.mjs", import.meta.url));
/** Under another host name, no process can see this one die: its leases must run out. */
const OWN_HOST = `--import=data:text/javascript,${encodeURIComponent(`
  import os from "node:os";
  import { syncBuiltinESMExports } from "node:module";
  os.hostname = () => process.env.HOST_NAME;
  syncBuiltinESMExports();`)}`;

export function fleetOn(url, settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), "behest-fleet-"));
  const members = [];
  const homeOf = (machine) => join(folder, machine);
  const remove = atExit(() => {
    for (const member of members) member.signal("SIGKILL");
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });

  function start(machine, { args = ["worker"], env } = {}) {
    const child = spawn(process.execPath, [OWN_HOST, CLI, ...args], {
      stdio: ["ignore", "pipe", "pipe"],
      env: {
        ...{ HOST_NAME: machine, BEHEST_HOME: homeOf(machine), BEHEST_DATABASE_URL: url },
        ...{ BEHEST_CONFIG: CONFIG, PATH: process.env.PATH, ...settings, ...env },
      },
    });
    const member = {
      machine,
      pid: child.pid,
      /** The end of what it has printed. */
      output: "",
      isReady: false,
      /** Its exit code, or the signal that ended it. */
      exited: once(child, "close").then(([code, signal]) => code ?? signal),
      signal: (name) => child.kill(name),
      stop(name = "SIGTERM") {
        child.kill(name);
        return member.exited;
      },
    };
    member.ready = new Promise((resolve, reject) => {
      const hear = (chunk) => {
        const output = member.output + chunk;
        member.output = output.slice(-8000);
        member.isReady ||= /Working on|Behest is running/.test(output);
        if (member.isReady) resolve(member);
      };
      for (const stream of [child.stdout, child.stderr]) stream.on("data", hear);
      member.exited.then(() => reject(new Error(`${machine} did not start:\n${member.output}`)));
    });
    member.ready.catch(() => {});
    members.push(member);
    return member;
  }

  return {
    start,
    homeOf,
    ready: (...args) => start(...args).ready,
    async close() {
      await Promise.all(members.map((member) => member.stop("SIGKILL")));
      remove();
    },
  };
}
