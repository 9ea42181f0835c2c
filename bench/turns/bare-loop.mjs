// The least that a runtime with Behest's promises must do: the same model and Zod schema, and a
// commit before each request and each call. It has no gate, budget, lease, timeout or prompt.
import { createRequire } from "node:module";
import { languageModel } from "../language-model.mjs";
import * as work from "./work.mjs";

const [importMs, { DatabaseSync }, { z }] = await work.timedImport(() =>
  Promise.all([createRequire(import.meta.url)("@photostructure/sqlite"), import("zod")]),
);
const schemas = { lookup: z.object({ item: z.number() }), order: z.object({}) };
const model = languageModel(([first]) => work.reply(first.content));

await work.measure({
  importMs,
  open() {
    const db = new DatabaseSync(work.file);
    db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = ${work.sync ? "FULL" : "NORMAL"};
      PRAGMA fullfsync = ON; CREATE TABLE commits (key INTEGER PRIMARY KEY, text TEXT)`);
    return { db, commit: committer(db) };
  },
  async run(customer, { commit }) {
    const prompt = [{ role: "system", content: work.goal(customer) }];
    let key = customer * 2 ** 28;
    for (let output; ; ) {
      await commit(key++, { output });
      const { content } = await model.doGenerate({ prompt });
      const [{ toolName, input }] = content;
      const checked = schemas[toolName].parse(JSON.parse(input));
      await commit(key++, { content });
      if (toolName === work.ORDER.name) return "paused";
      output = await work.lookUp(checked);
    }
  },
  close: ({ db }) => db.close(),
});

/** One task writes at once. Many share a transaction, as Behest's do. */
function committer(db) {
  const insert = db.prepare("INSERT INTO commits VALUES (?, ?)");
  const write = (key, event) => insert.run(key, JSON.stringify(event));
  if (work.tasks === 1) return write;
  let committed;
  return (key, event) => {
    committed ??= new Promise((resolve) => {
      db.exec("BEGIN IMMEDIATE");
      setImmediate(() => {
        committed = undefined;
        resolve(db.exec("COMMIT"));
      });
    });
    write(key, event);
    return committed;
  };
}
