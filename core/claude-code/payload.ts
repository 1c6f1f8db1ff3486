import * as v from "valibot";

/** Clients add and change fields between versions, so a field of another type counts as absent. */
export const lenient = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.fallback(v.optional(schema), undefined);

const name = v.pipe(v.string(), v.nonEmpty());
const text = lenient(name);

const toolUseSchema = v.object({
  tool_name: text,
  tool_use_id: text,
  tool_input: v.optional(v.unknown()),
  tool_response: v.optional(v.unknown()),
});

const payloadSchema = v.object({
  hook_event_name: name,
  session_id: name,
  cwd: text,
  transcript_path: text,
  prompt_id: text,
  permission_mode: text,
  model: text,
  agent_id: text,
  agent_type: text,
  ...toolUseSchema.entries,
  tool_calls: lenient(v.array(v.fallback(toolUseSchema, {}))),
  duration_ms: lenient(v.pipe(v.number(), v.minValue(0), v.maxValue(2 ** 31 - 1))),
  error: text,
  is_interrupt: lenient(v.boolean()),
  source: text,
  reason: text,
  trigger: text,
  notification_type: text,
  prompt: text,
  stop_hook_active: lenient(v.boolean()),
  last_assistant_message: text,
  background_tasks: lenient(v.array(v.unknown())),
});

/** The fields of a hook's input that Hookline reads. */
export type Payload = v.InferOutput<typeof payloadSchema>;
export type ToolUse = v.InferOutput<typeof toolUseSchema>;

/** Undefined where the text is not a hook's input. */
export function readPayload(input: string): Payload | undefined {
  try {
    return v.parse(payloadSchema, JSON.parse(input.trim()));
  } catch {
    return undefined;
  }
}

/** One field of a value of unknown shape, such as a tool's input or response. */
export function fieldOf(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined;
}

export function textFieldOf(value: unknown, key: string): string | undefined {
  const field = fieldOf(value, key);
  return typeof field === "string" ? field : undefined;
}
