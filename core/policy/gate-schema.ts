import * as v from "valibot";
import { id, matcher, text } from "./fields";
import { GATE_STAGES, GATE_TRIGGERS, type GateStage, type GateTrigger } from "./stage";

export const GATE_LIMITS = { timeoutSeconds: 3600, tries: 7 } as const;

const filled = v.optional(v.pipe(text, v.regex(/\S/, "must not be empty")));
const isSet = v.optional(v.literal(true, "must be true, or left out"));

const innerPath = v.optional(
  v.pipe(
    text,
    v.regex(
      /^(?![/~]|[A-Za-z]:|(?:.*\/)?\.\.(?:\/|$))[^\\]+$/,
      'must be a path from the repository\'s root, with forward slashes and no ".."',
    ),
  ),
);

function upTo(most: number) {
  const message = `must be a whole number from 1 to ${most}`;
  return v.optional(
    v.pipe(v.number(message), v.integer(message), v.minValue(1, message), v.maxValue(most, message)),
  );
}

export const SESSION_SOURCES = ["startup", "resume", "clear", "compact", "fork"] as const;
const source = v.picklist(SESSION_SOURCES);

/** `json-schema.ts` says what each field means. */
export const gateSchema = v.strictObject(
  {
    id,
    on: v.picklist(GATE_TRIGGERS, `must be one of ${GATE_TRIGGERS.join(", ")}`),
    files: matcher,
    cwd: innerPath,
    agent: matcher,
    source: v.optional(
      v.union(
        [source, v.pipe(v.array(source), v.minLength(1, "must not be an empty list"))],
        `must be one of ${SESSION_SOURCES.join(", ")}, or a list of them`,
      ),
    ),
    folder: matcher,
    user: matcher,
    run: filled,
    prompt: filled,
    review: isSet,
    file: innerPath,
    brief: isSet,
    stage: v.optional(v.picklist(GATE_STAGES, `must be one of ${GATE_STAGES.join(", ")}`)),
    timeout: upTo(GATE_LIMITS.timeoutSeconds),
    // Claude Code itself ends a turn at the ninth stop, and the last one is needed to tell the person.
    tries: upTo(GATE_LIMITS.tries),
    statusMessage: filled,
    message: filled,
  },
  "must be an object",
);

export type Gate = v.InferOutput<typeof gateSchema>;

/** What a gate does. It has exactly one of these. */
export const GATE_ACTIONS = ["run", "prompt", "review", "file", "brief"] as const;

/** The fields that only some gates may have, and the `on` of those. */
export const GATE_FIELD_TRIGGERS: Partial<Record<keyof Gate, readonly GateTrigger[]>> = {
  agent: ["subagent-stop"],
  review: ["subagent-stop"],
  source: ["session-start"],
  folder: ["session-start"],
  user: ["session-start"],
  file: ["session-start"],
  brief: ["session-start"],
  tries: ["stop", "subagent-stop"],
  prompt: ["edit", "commit", "push", "stop", "subagent-stop"],
};

const DEFAULT_TIMEOUT_SECONDS: Record<GateTrigger, number> = {
  edit: 30,
  commit: 300,
  push: 300,
  stop: 300,
  "subagent-stop": 300,
  "session-start": 10,
};

export const stageOfGate = (gate: Gate): GateStage => gate.stage ?? "warn";
export const timeoutSecondsOf = (gate: Gate): number => gate.timeout ?? DEFAULT_TIMEOUT_SECONDS[gate.on];
/** How many times in one turn the agent is sent back to fix a failure. */
export const triesOf = (gate: Gate): number => gate.tries ?? 3;
