/** From most lenient to strictest. */
export const STAGES = ["off", "log", "warn", "ask", "block"] as const;

export type Stage = (typeof STAGES)[number];

export function isStricter(stage: Stage, than: Stage): boolean {
  return STAGES.indexOf(stage) > STAGES.indexOf(than);
}

/** A gate has nothing to ask the person. */
export const GATE_STAGES = ["off", "log", "warn", "block"] as const;

export type GateStage = (typeof GATE_STAGES)[number];

/** When a gate runs: its `on`. */
export const GATE_TRIGGERS = ["edit", "commit", "push", "stop", "subagent-stop", "session-start"] as const;

export type GateTrigger = (typeof GATE_TRIGGERS)[number];
