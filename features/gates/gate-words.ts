import type { Gate, GATE_ACTIONS, GateStage } from "@/core/policy";

export type GateAction = (typeof GATE_ACTIONS)[number];

export const GATE_STAGE_EFFECTS: Record<GateStage, string> = {
  off: "It does not run.",
  log: "It runs, and a failure is only recorded.",
  warn: "It runs, and the person and the model are told of a failure.",
  block: "It runs, and the agent must fix a failure.",
};

/** Claude Code runs a prompt itself and reports nothing, so there is nothing to log. */
export function stageEffectsOf(action: GateAction): Partial<Record<GateStage, string>> {
  const { log: _log, ...told } = GATE_STAGE_EFFECTS;
  return action === "prompt" ? told : GATE_STAGE_EFFECTS;
}

export const ACTION_LABELS: Record<GateAction, string> = {
  run: "Run a command",
  prompt: "Ask a model",
  review: "Keep a review’s findings",
  file: "Add a file to the context",
  brief: "Brief on rules and fragile files",
};

interface FieldWords {
  label: string;
  placeholder?: string;
  hint?: string;
  /** A list takes an entry a line. */
  shape?: "list" | "number" | "prose";
}

/** The fields that are typed, in the order that they are shown. */
export const FIELDS = {
  run: { label: "Command", hint: 'Bash. After an edit, the path is in "$FILE".' },
  prompt: {
    label: "Prompt",
    shape: "prose",
    hint: "Claude Code runs it itself, so its runs are not counted.",
  },
  file: { label: "File", placeholder: "docs/context.md" },
  agent: { label: "Agent types", shape: "list", placeholder: "Any" },
  files: { label: "Files", shape: "list", placeholder: "Any", hint: "A pattern a line, such as **/*.ts." },
  folder: { label: "Session folders", shape: "list", placeholder: "Any" },
  user: { label: "Git users", shape: "list", placeholder: "Anyone" },
  cwd: { label: "Run in", placeholder: "The repository’s root" },
  timeout: { label: "Timeout in seconds", shape: "number" },
  tries: { label: "Tries", shape: "number", hint: "Then the agent is let go, and the person is told." },
  statusMessage: { label: "Status message", shape: "prose", placeholder: "Shown while it runs" },
  message: { label: "Advice", shape: "prose", placeholder: "Given to the model with a failure" },
} satisfies Partial<Record<keyof Gate, FieldWords>>;

export type FieldName = keyof typeof FIELDS;

export const FIELD_LIST = Object.entries(FIELDS) as [FieldName, FieldWords][];
