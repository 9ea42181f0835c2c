import { execSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cwd = fileURLToPath(new URL(".", import.meta.url));

/** Installs the pinned peers in this folder, unless they are there and work on this Node. */
export function installPeers() {
  if (versionsMatch() && bindingLoads()) return;
  console.error("Installing the peers in bench/peers. This can take a few minutes.");
  const options = { cwd, stdio: ["ignore", process.stderr, process.stderr] };
  // Some peers declare Node 22 and run on 20, and `npm run` hands down our own `engine-strict`.
  if (!versionsMatch()) execSync("npm ci --ignore-scripts --no-engine-strict", options);
  // LangGraph's saver is the one peer that needs an install script.
  execSync("npm rebuild better-sqlite3", options);
}

function versionsMatch() {
  const manifest = (...folders) => {
    const path = join(cwd, ...folders, "package.json");
    return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  };
  return Object.entries(manifest().dependencies).every(
    ([name, version]) => manifest("node_modules", name).version === version,
  );
}

function bindingLoads() {
  const code = 'require("better-sqlite3")(":memory:")';
  return spawnSync(process.execPath, ["-e", code], { cwd }).status === 0;
}
