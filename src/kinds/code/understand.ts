import { z } from "zod";
import { objectsIn } from "../../text/json-in-text.js";
import { userMessage } from "../../text/user-message.js";
import { type CodeStep, type Next, stopFor, type Understanding, withRound } from "./progress.js";
import { baselineText, MAX_FAILURES_SHOWN } from "./prompts.js";
import { stopped } from "./verify-step.js";

const texts = z.array(z.string()).transform((items) => items.slice(0, 20).map(brief));
const reading = z.object({
  intent: z.string().transform(brief),
  isBug: z.boolean(),
  names: texts,
  constraints: texts,
  failingTests: z.array(z.number()),
});

const ASK = `Before any work on the goal, reply with only a JSON object:
- intent: what must be true afterwards, in one sentence
- isBug: true if it reports wrong behaviour that a test could show
- names: identifiers, file names and English keywords to search the code for
- constraints: what it implies must stay as it is
- failingTests: the numbers of the failures above that the goal asks to mend`;

/** One turn that reads the request. Its answer widens the search, and can only add to what must pass. */
export async function understand(step: CodeStep): Promise<Next> {
  const { baseline } = step.data;
  const { $schema: _, ...schema } = z.toJSONSchema(reading, { io: "input" });
  step.progress("Reading the request");
  const turn = await step.generate(({ contextTokens }) => {
    const text = `${baselineText(baseline, contextTokens)}\n\n${ASK}`;
    const responseSchema = { ...schema, additionalProperties: false };
    return { prompt: [userMessage(text)], responseSchema };
  });
  if (!turn.ok) return stopped(stopFor(turn.failure, "The model failed. "), step);
  const shown = baseline.failing.slice(0, MAX_FAILURES_SHOWN).map((failure) => failure.name);
  const understanding = understandingIn(turn.output.text, shown);
  return { next: "search", data: withRound(step.data, { understanding }) };
}

/** A reply of another shape is passed over: the request's own words are enough to search by. */
function understandingIn(reply: string, failing: string[]): Understanding | undefined {
  const candidates = objectsIn(reply).map(({ value }) => reading.safeParse(value).data);
  const found = candidates.findLast(Boolean);
  const failingTests = failing.filter((_, at) => found?.failingTests.includes(at + 1));
  return found && { ...found, failingTests };
}

function brief(text: string): string {
  return text.slice(0, 300);
}
