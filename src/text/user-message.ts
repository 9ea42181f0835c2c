import type { LanguageModelV3Message } from "@ai-sdk/provider";

export function userMessage(text: string): LanguageModelV3Message {
  return { role: "user", content: [{ type: "text", text }] };
}
