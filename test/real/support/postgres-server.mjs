// A PostgreSQL cluster of its own on a free loopback port. Plain JavaScript, as benchmarks use it too.
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { atExit } from "./at-exit.mjs";
import { freePort } from "./free-port.mjs";

export const PASSWORD = "c0rrect/horse@staple";

export async function startPostgres() {
  const bin = execFileSync("pg_config", ["--bindir"], { encoding: "utf8" }).trim();
  const folder = mkdtempSync(join(tmpdir(), "behest-postgres-"));
  const data = join(folder, "data");
  const user = serverUser();
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { cwd: folder, ...user };
  const run = (program, ...args) =>
    promisify(execFile)(join(bin, program), ["-D", data, ...args], options);
  // The server is in a session of its own, so not even Ctrl-C reaches it.
  const remove = atExit(() => {
    // A short wait: it may be held up by a connection of ours, which cannot close meanwhile.
    spawnSync(join(bin, "pg_ctl"), ["-D", data, "-m", "immediate", "-t", "2", "stop"], options);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
  const port = await freePort();
  const settings = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1`;
  const start = () => run("pg_ctl", "-l", join(folder, "log"), "-w", "-o", settings, "start");
  /** "immediate" is a crash: the server recovers from its log when it starts again. */
  const stop = (mode = "fast") => run("pg_ctl", "-m", mode, "stop");

  writeFileSync(join(folder, "password"), PASSWORD);
  const access = ["-U", "postgres", "-A", "scram-sha-256", "--pwfile", join(folder, "password")];
  await run("initdb", ...access, "-E", "UTF8", "--locale=C.UTF-8", "--no-sync");
  await start();

  const urlOf = (name) =>
    `postgres://postgres:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/${name}`;
  let databases = 0;
  return {
    ...{ start, stop, urlOf },
    pid: () => Number.parseInt(readFileSync(join(data, "postmaster.pid"), "utf8"), 10),
    /** Gives the URL of an empty database. */
    async newDatabase(clauses = "") {
      const name = `db${++databases}`;
      await sql(urlOf("postgres"), `CREATE DATABASE ${name} ${clauses}`);
      return urlOf(name);
    },
    close: async () => void remove(),
  };
}

export async function sql(url, text, values) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

/** PostgreSQL refuses to run as root. */
function serverUser() {
  if (process.getuid() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}
