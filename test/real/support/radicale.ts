import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { daemon } from "./daemon.js";
import { freePort } from "./free-port.mjs";

export type Radicale = Awaited<ReturnType<typeof startRadicale>>;

/** Radicale on a free loopback port, with one user who has one empty calendar. */
export async function startRadicale(user: string, password: string) {
  const folder = mkdtempSync(join(tmpdir(), "behest-radicale-"));
  const port = await freePort();
  writeFileSync(join(folder, "users"), `${user}:${password}\n`);
  writeFileSync(join(folder, "config"), configuration(folder, port));
  const server = daemon("radicale", ["--config", join(folder, "config")], port);
  await server.start();
  const url = `http://127.0.0.1:${port}/`;
  const request = async (method: string, path: string, body?: string) => {
    const authorization = `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
    const response = await fetch(`${url}${user}/${path}`, {
      method,
      body,
      headers: { authorization },
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status}`);
    return response.text();
  };
  await request("MKCALENDAR", "work/");
  return {
    ...server,
    url,
    calendarUrl: `${url}${user}/work/`,
    /** As another client would. The path is below the user's own, such as "work/standup.ics". */
    request,
    async restart() {
      await server.stop();
      await server.start();
    },
    async close() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

function configuration(folder: string, port: number): string {
  return `[server]
hosts = 127.0.0.1:${port}
[auth]
type = htpasswd
htpasswd_filename = ${folder}/users
htpasswd_encryption = plain
delay = 0
[rights]
type = owner_only
[storage]
filesystem_folder = ${folder}/collections
`;
}
