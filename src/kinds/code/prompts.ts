import { asData } from "../../index.js";
import { abridge } from "../../tools/shell/bounded-output.js";
import { type Problem, UNPROVED } from "./checks/judge-patch.js";
import { settingsOf } from "./code-brief.js";
import type { BaselineReport } from "./code-tools.js";
import type { CodeStep } from "./progress.js";

export const MAX_FAILURES_SHOWN = 20;
const MAX_FAILURES_EXPLAINED = 4;
const MAX_SECTION_BYTES = 8000;

const RULES = `You change code in a copy of the user's project. Paths are relative to its top folder.
Read code before you edit it. Mend the cause, change no more than the goal needs, and follow the project's style.
Leave existing tests and their settings alone, unless the goal asks otherwise. Add a test for behaviour that has none.
Leave no scratch files, and make no commits. Nobody can be asked anything.
When you reply with no tool call after editing, the runtime itself calls code_verify, which runs the project's checks.`;

const PLAN =
  "Now plan. Read what you need, then reply with a short plan: the cause, and what to change where.";
const EDIT =
  "Now make the change with file_edit. When it is complete, reply with a short summary and no tool call.";
const ADD_A_TEST = "Add a test that fails without your change. If no test can show it, say why.";

/** The same in every turn, so that providers can cache it. */
export function instructions({ data, state, model }: CodeStep): string {
  const { folder } = settingsOf(state.brief);
  const notes = abridge(data.notes, Math.floor((model?.contextTokens ?? Infinity) / 3));
  return paragraphs([
    RULES,
    folder && `The user is working in ${folder}/.`,
    notes && `The project's own instructions. Each file covers its folder:\n\n${notes}`,
  ]);
}

/** What the earlier steps found, and what this one is for. */
export function briefing(step: CodeStep, stage: "plan" | "edit"): string {
  const { baseline, round } = step.data;
  const { understanding, located, plan, last } = round;
  const tokens = step.model?.contextTokens ?? Infinity;
  const reading = understanding && [understanding.intent, ...understanding.constraints].join("\n");
  return paragraphs([
    reading && `Your reading of the goal:\n${fitted(reading, tokens)}`,
    located && `The search for it found:\n${fittedData(located, tokens)}`,
    last
      ? `Your last attempt failed:\n${fittedData(listed(last.problems), tokens)}`
      : baselineText(baseline, tokens),
    last?.problems.some(({ text }) => text === UNPROVED) && ADD_A_TEST,
    stage === "edit" && plan && `Your plan:\n${fitted(plan, tokens)}`,
    stage === "plan" ? PLAN : EDIT,
  ]);
}

export function baselineText({ commands, failing }: BaselineReport, contextTokens: number): string {
  const checks = `The checks are: ${commands.join("; ")}.`;
  if (failing.length === 0) return `${checks} They passed before any edit.`;
  const problems = failing.map(({ name, detail }) => ({ text: name, detail }));
  return `${checks} Before any edit, these failed:\n${fittedData(listed(problems), contextTokens)}`;
}

function listed(problems: Problem[]): string {
  const lines = problems.slice(0, MAX_FAILURES_SHOWN).map(({ text, detail }, at) => {
    const why = detail && at < MAX_FAILURES_EXPLAINED ? `\n${detail}` : "";
    return `${at + 1}. ${text}${why}`;
  });
  const more = problems.length - lines.length;
  return [...lines, ...(more > 0 ? [`… and ${more} more`] : [])].join("\n");
}

function fittedData(text: string, contextTokens: number): string {
  return asData(fitted(text, contextTokens));
}

/** At about three bytes a token, no section takes over a twelfth of a small model's context. */
function fitted(text: string, contextTokens: number): string {
  return abridge(text, Math.min(MAX_SECTION_BYTES, Math.floor(contextTokens / 4)));
}

function paragraphs(parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
