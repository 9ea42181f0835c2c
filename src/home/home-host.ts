import { InputError } from "../core/input-error.js";
import { partiesInBrief } from "../core/targets.js";
import type { Host } from "../kinds/delegate/host.js";
import { loadState } from "../runtime/commit.js";
import { createTask } from "../runtime/create-task.js";
import { definitionNamed } from "../runtime/services.js";
import { fingerprint } from "../text/json.js";
import { readAccounts } from "./accounts-file.js";
import type { Home } from "./open-home.js";

/** Gives long tasks what lies beyond their own journals. */
export function homeHost({ dir, services }: Home): Host {
  return {
    zone: () => zoneOf(dir),
    // Not through `runtime.start`: the brief is one that the user confirmed, not a kind's input.
    async start({ id: starter, owner }, { kind, key, brief, cause }) {
      const id = `t${fingerprint(starter, key)}`;
      const definition = await definitionNamed(services, kind);
      if (!definition) throw new InputError(`There is no kind of task named "${kind}".`);
      const heritage = {
        ...{ effects: [], successes: {}, rejected: [], forbidden: [], said: [] },
        named: partiesInBrief(brief),
        // What started it is shown to the model, and may be someone's mail.
        sawPrivate: true,
      };
      const birth = { id, owner, brief, heritage, input: { cause }, step: definition.flow.start };
      await createTask(services, definition, birth, false);
      return id;
    },
    async look({ owner }, taskId) {
      const other = await loadState(services.store, taskId);
      if (other?.owner !== owner) return undefined;
      return { status: other.status, reports: other.definition.notifies === true };
    },
  };
}

function zoneOf(homeDir: string): string {
  return readAccounts(homeDir).zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
}
