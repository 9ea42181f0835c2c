import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { postgres } from "../../src/index.js";
import { newHolder } from "../../src/store/holder.js";
import { lookup, order, shop } from "../support/shop.js";
import { storeContract } from "../support/store-contract.js";
import { flakyProxy } from "./support/flaky-proxy.mjs";
import { PASSWORD, sql, startPostgres } from "./support/postgres-server.mjs";

let server;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server.close());

function open(url, options?) {
  const store = postgres(url, options);
  onTestFinished(() => store.close());
  return store;
}

async function behindProxy() {
  const proxy = await flakyProxy(await server.newDatabase());
  onTestFinished(proxy.close);
  return proxy;
}

const index = { status: "running", updatedAt: 1, pending: 0, topics: [], summary: "{}" };
const commit = (from, more = {}) => ({ taskId: "a", from, count: 1, text: "[1,{}]", ...more });
const newTask = (more = {}) => ({
  ...{ id: "a", owner: "ann", definition: "job", createdAt: 1 },
  commit: commit(0, { index }),
  ...more,
});

describe("the contract", () => storeContract(async () => postgres(await server.newDatabase())));

describe("opening", () => {
  test("eight processes may meet an empty database at once", async () => {
    const url = await server.newDatabase();
    const made = await Promise.all(Array.from({ length: 8 }, () => open(url).create(newTask())));
    expect(made.filter(Boolean)).toHaveLength(1);
  });

  test("a newer format, and an encoding that would lose text, are refused", async () => {
    const url = await server.newDatabase();
    await open(url).now();
    await sql(url, "UPDATE behest.format SET version = 999");
    await expect(open(url).now()).rejects.toThrow(/newer Behest/);
    const latin = await server.newDatabase("ENCODING LATIN1 LOCALE 'C' TEMPLATE template0");
    await expect(open(latin).now()).rejects.toThrow(/encoding is LATIN1/);
  });

  test("an older format gets today's functions, and keeps its tasks", async () => {
    const url = await server.newDatabase();
    await open(url).create(newTask());
    await sql(url, "UPDATE behest.format SET version = 1; DROP FUNCTION behest.enqueue");
    expect(await open(url).append(commit(1, { index }))).toBe("ok");
  });

  test("a wrong setting is named, and the password is not", async () => {
    const wrong = server.urlOf("postgres").replace("c0rrect", "wr0ng");
    for (const [url, cause] of [
      [wrong, /password authentication failed.*Check the user and the password/],
      [server.urlOf("missing"), /127\.0\.0\.1:\d+\/missing .*does not exist.*createdb/],
    ]) {
      const error = await open(url)
        .now()
        .catch((thrown) => thrown);
      expect([error.name, error.message]).toEqual(["StoreError", expect.stringMatching(cause)]);
      expect(error.stack).not.toContain(PASSWORD.slice(-6));
    }
  });

  test("the pool is bounded", async () => {
    const url = await server.newDatabase();
    const store = open(url, { connections: 2 });
    await Promise.all(Array.from({ length: 50 }, () => store.now()));
    const ours =
      "SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'behest'";
    await expect.poll(() => sql(url, ours), { timeout: 5000 }).toHaveLength(2);
  });
});

test("topics and terms may be of any length", async () => {
  const store = open(await server.newDatabase());
  const long = Array.from({ length: 3000 }, (_, n) => Math.sin(n)).join();
  const scope = { owner: "ann", collection: "things" };
  await store.create(newTask({ commit: commit(0, { index: { ...index, topics: [long] } }) }));
  await store.records.put({ ...scope, key: "half \ud800", value: 1, terms: [long] });
  expect(await store.tasks({ topic: long, limit: 9 })).toHaveLength(1);
  expect(
    (await store.records.postings({ ...scope, terms: [long], perTerm: 9 })).get(long),
  ).toHaveLength(1);
  expect((await store.records.get({ ...scope, key: "half \ud800" }))?.value).toBe(1);
});

test("finding a task's job reads none of the sleeping tasks' jobs", async () => {
  const url = await server.newDatabase();
  await open(url).create(newTask({ commit: commit(0, { index: { ...index, wakeAt: 1 } }) }));
  await sql(
    url,
    `INSERT INTO behest_jobs._private_jobs (task_id, run_at, key)
    SELECT task_id, now() + interval '30 days', 'asleep' || copy
    FROM behest_jobs._private_jobs, generate_series(1, 5000) copy; ANALYZE`,
  );
  for (const work of [
    "PERFORM behest.enqueue(t) FROM behest.tasks t",
    "PERFORM behest.sweep('{}', '{}', '{job}', 'here', 2, 0)",
    "PERFORM behest.remove_task('a')",
  ]) {
    // These counts are of one transaction, so they need no wait for the statistics.
    await sql(
      url,
      `CREATE OR REPLACE FUNCTION jobs_read() RETURNS int LANGUAGE plpgsql AS $$ BEGIN ${work};
      RETURN (SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables
        WHERE relname = '_private_jobs'); END $$`,
    );
    expect((await sql(url, "SELECT jobs_read()"))[0].jobs_read, work).toBeLessThan(10);
  }
});

describe("when an answer is lost", () => {
  test("each write that had landed says so, and lands once", async () => {
    const proxy = await behindProxy();
    const store = open(proxy.url);
    await store.now();
    const losing = async (marker, write) => {
      let losses = 0;
      proxy.loseAnswers((chunk) => losses === 0 && chunk.includes(marker) && ++losses > 0);
      const result = await write();
      expect(losses).toBe(1);
      return result;
    };
    const record = { owner: "ann", collection: "things", key: "k", value: 1 };

    expect(await losing("create_task", () => store.create(newTask()))).toBe(true);
    const epoch = await losing("taken", () => store.acquire("a", newHolder(), 60_000));
    expect(await losing("append", () => store.append(commit(1, { epoch })))).toBe("ok");
    expect(await losing("release", () => store.release("a", epoch, 2))).toBe(true);
    expect(await losing("put_record", () => store.records.put(record, 0))).toBe(true);
    expect(await store.read("a", 0, 9)).toHaveLength(2);
    expect((await store.records.get(record))?.version).toBe(1);
    // The same words from another writer are still another commit.
    expect(await store.append(commit(1))).toBe("behind");
  });

  test("a task whose every commit loses its answer has the journal of one that lost none", async () => {
    const story = async (choose) => {
      const proxy = await behindProxy();
      proxy.loseAnswers(choose);
      const run = shop([[lookup()], [order()]], {}, { store: postgres(proxy.url) });
      const { id, pending } = await run.start();
      await run.runtime.tell(id, "Quickly, please.");
      expect((await run.runtime.approve(pending[0].id)).status).toBe("succeeded");
      const types = (await run.runtime.log(id)).map(({ type }) => type);
      await run.runtime.close();
      return [types, run.world.orders.length];
    };
    const seen = new Set();
    const firstOfEach = (chunk) => {
      const token = /\0\0\0\$([0-9a-f-]{36})/.exec(chunk.toString("latin1"))?.[1];
      return token !== undefined && !seen.has(token) && Boolean(seen.add(token));
    };
    expect(await story(firstOfEach)).toEqual(await story(() => false));
    expect(seen.size).toBeGreaterThan(5);
  });
});

test("a write waits out a crash of the server, but not for ever", async () => {
  const url = await server.newDatabase();
  const [patient, hasty] = [open(url), open(url, { patienceMs: 200 })];
  await patient.create(newTask());
  await hasty.now();
  await server.stop("immediate");
  const appended = patient.append(commit(1));
  await expect(hasty.append(commit(1))).rejects.toThrow(/cannot be used.*Check that it is running/);
  await server.start();
  expect(await appended).toBe("ok");
  expect(await hasty.read("a", 0, 9)).toHaveLength(2);
});

test("a lease whose release was lost is left to expire", async () => {
  const url = await server.newDatabase();
  const [store, holder] = [open(url, { patienceMs: 0 }), newHolder()];
  await store.create(newTask({ lease: { holder, ttlMs: 1 } }));
  await server.stop();
  await expect(store.release("a", 1)).rejects.toThrow();
  await server.start();
  await store.renew(holder, 600_000);
  await sleep(5);
  expect(await open(url).acquire("a", newHolder(), 1000)).toBe(2);
});

test("a writer whose past the server has lost is fenced", async () => {
  const store = open(await server.newDatabase());
  await store.create(newTask());
  expect(await store.append(commit(5))).toBe("fenced");
});
