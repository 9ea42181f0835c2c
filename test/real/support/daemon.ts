import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { atExit } from "./at-exit.mjs";

export interface Daemon {
  start(): Promise<void>;
  stop(): Promise<void>;
}

/** A server that stays in the foreground, and counts as started once its port is open. */
export function daemon(command: string, args: string[], port: number): Daemon {
  let child: ChildProcess | undefined;
  let kill = () => {};
  return {
    async start() {
      const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
      const started = spawn(command, args, {
        env,
        detached: true,
        stdio: ["ignore", "ignore", "pipe"],
      });
      let log = "";
      started.stderr.on("data", (chunk) => (log += chunk));
      await once(started, "spawn");
      child = started;
      // The whole group, or a session that is open would outlive its server.
      kill = atExit(() => isRunning(started) && process.kill(-Number(started.pid), "SIGKILL"));
      while (!(await isOpen(port))) {
        if (started.exitCode !== null) throw new Error(`${command} stopped:\n${log}`);
        await sleep(50);
      }
    },
    async stop() {
      if (!child || !isRunning(child)) return;
      kill();
      await once(child, "exit");
      child = undefined;
      while (await isOpen(port)) await sleep(50);
    },
  };
}

function isRunning({ exitCode, signalCode }: ChildProcess): boolean {
  return exitCode === null && signalCode === null;
}

async function isOpen(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  const opened = await once(socket, "connect").then(Boolean, () => false);
  socket.destroy();
  return opened;
}
