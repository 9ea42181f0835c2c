export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  // Half of a surrogate pair is not valid text, and some providers refuse it.
  return `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** An upper estimate for prose and code: a token is rarely under three bytes, in Chinese too. */
export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

export function cutTo(text: string, tokens: number): string {
  const size = tokensIn(text);
  return size <= tokens
    ? text
    : shorten(text, Math.max(2, Math.floor((text.length * tokens) / size)));
}
