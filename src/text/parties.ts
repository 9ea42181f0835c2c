import { stringsOf } from "./json.js";

const TARGET = /https?:\/\/[\w.:@%[\]-]{1,300}|[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/gi;

/** Who receives what is sent to a URL or an address: the origin, or the address itself. */
export function partyOf(target: string): string {
  const isUrl = /^https?:/i.test(target) && URL.canParse(target);
  return isUrl ? new URL(target).origin : target.trim().toLowerCase();
}

/** The origins and mail addresses written anywhere in a value. */
export function partiesIn(value: unknown): string[] {
  const found = stringsOf(value).flatMap((text) => text.match(TARGET) ?? []);
  return [...new Set(found.map((target) => partyOf(target.replace(/[.:\]]+$/, ""))))];
}
