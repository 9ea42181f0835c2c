/**
 * Every write is one of these, so it takes one round trip, and is safe to send twice.
 * The rule of the queue: a task with a wake time has a holder or a job.
 * A task's id must take the collation of a job's key, or the key's index is not used.
 */
export const FUNCTIONS = `
-- Only workers that have the definition, and are on the machine if one is named, take this job.
CREATE OR REPLACE FUNCTION behest.route(definition text, machine text) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT left(definition, 60) || ':' ||
    left(encode(sha256(convert_to(json_build_array(definition, machine)::text, 'UTF8')), 'hex'), 24)
$$;

-- Replaces the task's job. A locked one is deleted too: its worker may be dead, and Graphile Worker
-- would keep it for hours. The lease, not the job's lock, is what keeps two runners apart.
CREATE OR REPLACE FUNCTION behest.enqueue(t behest.tasks, skew_ms float8 = 0, urgent boolean = false)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM behest_jobs._private_jobs WHERE key = t.id COLLATE "default";
  IF t.wake_at IS NULL THEN RETURN; END IF;
  PERFORM behest_jobs.add_job(
    behest.route(t.definition, t.machine), json_build_object('task', t.id, 'wakeAt', t.wake_at),
    run_at => to_timestamp(least(greatest(t.wake_at + skew_ms, 0), 2e14) / 1000),
    job_key => t.id, priority => -urgent::int);
END $$;

CREATE OR REPLACE FUNCTION behest.sync() RETURNS void LANGUAGE sql AS $$
  SELECT set_config('synchronous_commit', 'local', true)
  WHERE current_setting('synchronous_commit') = 'off'
$$;

-- Each write takes a new n, which is what orders records by when they were written.
CREATE OR REPLACE FUNCTION behest.put_record(r json, expected int, _token uuid)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  _collection text := r->>'collection'; _owner text := r->>'owner'; _key text := r->>'key';
  old behest.records; written bigint;
BEGIN
  PERFORM behest.sync();
  LOOP
    SELECT * INTO old FROM behest.records
    WHERE collection = _collection AND owner = _owner AND key = _key FOR UPDATE;
    IF old.token = _token THEN RETURN true; END IF;
    IF expected <> coalesce(old.version, 0) THEN RETURN false; END IF;
    IF FOUND THEN
      DELETE FROM behest.terms WHERE record = old.n;
      UPDATE behest.records SET n = DEFAULT, version = version + 1, token = _token,
        due_at = (r->>'dueAt')::float8, value = r->>'value'
      WHERE n = old.n RETURNING n INTO written;
    ELSE
      INSERT INTO behest.records (collection, owner, key, version, due_at, token, value)
      VALUES (_collection, _owner, _key, 1, (r->>'dueAt')::float8, _token, r->>'value')
      ON CONFLICT DO NOTHING RETURNING n INTO written;
    END IF;
    EXIT WHEN written IS NOT NULL;
  END LOOP;
  INSERT INTO behest.terms SELECT json_array_elements_text(r->'terms'), written;
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION behest.append(
  _id text, _token uuid, _from int, _count int, _text text, _epoch int,
  _index json, _bodies json, _snapshot text, _records json
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE t behest.tasks;
BEGIN
  PERFORM behest.sync();
  SELECT * INTO t FROM behest.tasks WHERE id = _id FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN 'fenced'; END IF;
  -- Told "behind" of a commit that had landed, its writer would decide the same commands again.
  IF t.length > _from AND EXISTS (
    SELECT FROM behest.commits WHERE task = t.n AND position = _from AND token = _token
  ) THEN RETURN 'ok'; END IF;
  IF _epoch IS NOT NULL AND (_epoch <> t.epoch OR t.holder IS NULL) THEN RETURN 'fenced'; END IF;
  -- After a restore from backup, or a failover that lost commits, the writer's past is gone.
  IF t.length < _from THEN RETURN 'fenced'; END IF;
  IF t.length > _from THEN RETURN 'behind'; END IF;

  INSERT INTO behest.commits VALUES (t.n, _from, _count, _token, _text);
  IF _bodies IS NOT NULL THEN
    INSERT INTO behest.bodies SELECT t.n, key, value FROM json_each_text(_bodies)
    ON CONFLICT DO NOTHING;
  END IF;
  IF _snapshot IS NOT NULL THEN
    INSERT INTO behest.snapshots VALUES (t.n, _snapshot)
    ON CONFLICT (task) DO UPDATE SET text = excluded.text;
  END IF;
  IF _records IS NOT NULL THEN
    PERFORM behest.put_record(r, 0, NULL) FROM json_array_elements(_records) r;
  END IF;
  IF _index IS NULL THEN
    UPDATE behest.tasks SET length = _from + _count WHERE n = t.n;
    RETURN 'ok';
  END IF;

  UPDATE behest.tasks SET length = _from + _count, status = i.status, updated_at = i."updatedAt",
    wake_at = i."wakeAt", pending = i.pending, summary = i.summary
  FROM json_to_record(_index)
    AS i(status text, "updatedAt" float8, "wakeAt" float8, pending int, summary text)
  WHERE n = t.n RETURNING tasks.* INTO t;
  DELETE FROM behest.topics WHERE task = t.n;
  INSERT INTO behest.topics SELECT t.n, json_array_elements_text(_index->'topics');
  -- A holder must see this commit before it can let go, and letting go enqueues.
  IF t.holder IS NULL THEN PERFORM behest.enqueue(t); END IF;
  RETURN 'ok';
END $$;

CREATE OR REPLACE FUNCTION behest.create_task(
  _owner text, _definition text, _machine text, _created_at float8, _holder text, _ttl_ms float8,
  _id text, _token uuid, _from int, _count int, _text text, _epoch int,
  _index json, _bodies json, _snapshot text, _records json
) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO behest.tasks (id, owner, definition, machine, created_at, updated_at, status, pending,
    length, epoch, holder, lease_until, summary)
  VALUES (_id, _owner, _definition, _machine, _created_at, 0, '', 0,
    0, (_holder IS NOT NULL)::int, _holder, now() + _ttl_ms * interval '1 ms', '')
  ON CONFLICT (id) DO NOTHING;
  RETURN 'ok' = behest.append(
    _id, _token, _from, _count, _text, _epoch, _index, _bodies, _snapshot, _records);
END $$;

CREATE OR REPLACE FUNCTION behest.release(_id text, _epoch int, _length int)
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE t behest.tasks;
BEGIN
  SELECT * INTO t FROM behest.tasks WHERE id = _id FOR NO KEY UPDATE;
  IF NOT FOUND OR t.epoch <> _epoch OR t.holder IS NULL THEN RETURN true; END IF;
  IF t.length > _length THEN RETURN false; END IF;
  UPDATE behest.tasks SET holder = NULL, lease_until = NULL WHERE n = t.n;
  -- Work that a stopping worker hands over does not queue behind work that has not begun.
  PERFORM behest.enqueue(t, 0, t.status = 'running');
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION behest.remove_task(_id text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE gone bigint;
BEGIN
  DELETE FROM behest.tasks WHERE id = _id RETURNING n INTO gone;
  DELETE FROM behest.commits WHERE task = gone;
  DELETE FROM behest.bodies WHERE task = gone;
  DELETE FROM behest.snapshots WHERE task = gone;
  DELETE FROM behest.topics WHERE task = gone;
  DELETE FROM behest_jobs._private_jobs WHERE key = _id;
END $$;

CREATE OR REPLACE FUNCTION behest.postpone(_id text, _until float8, skew_ms float8)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE t behest.tasks;
BEGIN
  UPDATE behest.tasks SET wake_at = greatest(wake_at, _until)
  WHERE id = _id AND holder IS NULL AND wake_at IS NOT NULL RETURNING * INTO t;
  IF FOUND THEN PERFORM behest.enqueue(t, skew_ms); END IF;
END $$;

-- Restores the rule of the queue after a worker has died.
CREATE OR REPLACE FUNCTION behest.sweep(
  dead text[], ours text[], definitions text[], _machine text, now_ms float8, skew_ms float8
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE t behest.tasks; queue_now timestamptz := to_timestamp((now_ms + skew_ms) / 1000);
BEGIN
  FOR t IN SELECT * FROM behest.tasks
    WHERE holder IS NOT NULL AND (holder = ANY (dead) OR lease_until < now() AND id <> ALL (ours)
      -- Nobody could renew while the server was down, so the living get a moment to.
      AND pg_postmaster_start_time() < now() - interval '3 s')
    LIMIT 500 FOR NO KEY UPDATE SKIP LOCKED
  LOOP
    UPDATE behest.tasks SET holder = NULL, lease_until = NULL WHERE n = t.n;
    PERFORM behest.enqueue(t, 0, true);
  END LOOP;
  -- A worker that died between locking a job and taking the lease left no lease to expire. Jobs are
  -- taken in order of wake time, so such a task is among the longest due.
  FOR t IN SELECT * FROM behest.tasks WHERE holder IS NULL AND n IN (
      SELECT n FROM (
        SELECT n, id FROM behest.tasks
        WHERE wake_at <= now_ms AND holder IS NULL AND definition = ANY (definitions)
          AND coalesce(machine, _machine) = _machine
        ORDER BY wake_at LIMIT 200
      ) oldest WHERE NOT coalesce((
        SELECT run_at <= queue_now + interval '1 s'
          AND (is_available OR locked_at > queue_now - interval '3 s')
        FROM behest_jobs._private_jobs WHERE key = oldest.id COLLATE "default"), false)
    ) FOR NO KEY UPDATE SKIP LOCKED
  LOOP
    PERFORM behest.enqueue(t, skew_ms);
  END LOOP;
END $$;`;
