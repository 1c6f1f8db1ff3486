/** From most lenient to strictest. */
export const STAGES = ["off", "log", "warn", "ask", "block"] as const;

export type Stage = (typeof STAGES)[number];

export function isStricter(stage: Stage, than: Stage): boolean {
  return STAGES.indexOf(stage) > STAGES.indexOf(than);
}
