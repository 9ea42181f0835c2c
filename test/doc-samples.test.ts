import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { docPages, docSamples, projectWithBehest } from "./support/doc-samples.js";
import { writeFiles } from "./support/folder-with.js";

test.each(docSamples())(
  "the sample at $place runs, and prints what its comments say",
  ({ code }) => {
    const folder = projectWithBehest();
    writeFiles(folder, { "sample.mjs": transformSync(code, { loader: "ts" }).code });
    const env = { BEHEST_HOME: join(folder, "home") };
    const printed = execFileSync(process.execPath, ["sample.mjs"], {
      cwd: folder,
      env,
      encoding: "utf8",
    });
    const promised = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(
      ([, line]) => `${line}\n`,
    );
    expect(printed).toBe(promised.join(""));
  },
);

test("links between pages lead somewhere", () => {
  const dead = docPages().flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!\w+:)([^)#]+)(#[^)]*)?\)/g)]
      .filter(([, target]) => !existsSync(resolve(dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(dead).toEqual([]);
});

test("the README links every page, and the list of commands has every command", () => {
  const readme = readFileSync("README.md", "utf8");
  const pages = readdirSync("docs").filter((name) => name.endsWith(".md"));
  expect(pages.filter((name) => !readme.includes(`docs/${name}`))).toEqual([]);
  const help = spawnSync(process.execPath, ["dist/behest.js", "--help"], {
    encoding: "utf8",
  }).stdout;
  const commands = [...help.split("Commands:")[1].matchAll(/^ {2}(?!help)(\w+)/gm)].map(
    ([, name]) => name,
  );
  const listed = readFileSync("docs/commands.md", "utf8");
  expect(commands.filter((name) => !new RegExp(`\`${name}[ \`]`).test(listed))).toEqual([]);
});

test("each promise is in the one file that its page names", () => {
  const page = readFileSync("docs/promises.md", "utf8");
  const rows = [...page.matchAll(/^\| (\d) \| .* \| (.*) in `(\S+)` \|$/gm)];
  expect(rows.map(([, number]) => number).join("")).toBe("12345678");
  for (const [, number, names, file] of rows) {
    const source = readFileSync(file, "utf8");
    expect(source, file).toContain(`Promise ${number}`);
    for (const [, name] of names.matchAll(/`(\w+)`/g))
      expect(source, file).toMatch(new RegExp(`(function|class) ${name}\\b`));
  }
});
