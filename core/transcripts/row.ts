import * as v from "valibot";
import { fieldOf, lenient } from "../claude-code/payload";

const name = v.pipe(v.string(), v.nonEmpty());
const text = lenient(name);
const flag = lenient(v.boolean());
const anything = v.optional(v.unknown());

const blockSchema = v.object({
  type: text,
  text,
  id: text,
  name: text,
  input: anything,
  tool_use_id: text,
  content: anything,
  is_error: flag,
});

const contentSchema = v.union([
  v.array(v.fallback(blockSchema, {})),
  v.pipe(
    v.string(),
    v.transform((words): Block[] => [{ type: "text", text: words }]),
  ),
]);

const rowSchema = v.object({
  type: v.picklist(["user", "assistant"]),
  timestamp: v.pipe(v.string(), v.transform(Date.parse), v.minValue(0), v.maxValue(Date.UTC(9999, 0))),
  sessionId: name,
  cwd: name,
  gitBranch: text,
  version: text,
  agentId: text,
  promptId: text,
  /** On a prompt. A fork gives the rows that it copies its own `promptId`, but leaves this one alone. */
  turnPromptId: text,
  permissionMode: text,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  permissionDecision: lenient(v.object({ decision: text })),
  toolDenialKind: text,
  toolUseResult: anything,
  message: v.object({
    id: text,
    model: text,
    stop_reason: text,
    usage: anything,
    content: v.fallback(contentSchema, []),
  }),
});

export type Block = v.InferOutput<typeof blockSchema>;
/** The fields of a transcript's message row that Hookline reads. */
export type Row = v.InferOutput<typeof rowSchema>;

/** Reads one line. `other` is any row that is not a message, and `damaged` a line that cannot be read. */
export function readRow(line: string): Row | "other" | "damaged" {
  const json = line.trim();
  // Half of a transcript is rows of other types, and parsing them would be wasted.
  if (json.endsWith("}") && !/"type"\s*:\s*"(?:user|assistant)"/.test(json)) return "other";
  try {
    const value: unknown = JSON.parse(json);
    const type = fieldOf(value, "type");
    return type === "user" || type === "assistant" ? v.parse(rowSchema, value) : "other";
  } catch {
    return "damaged";
  }
}

/** Whether a prompt is one that a fork copied from its parent. */
export function isCopiedPrompt({ promptId, turnPromptId }: Row): boolean {
  return turnPromptId !== undefined && turnPromptId !== promptId;
}
