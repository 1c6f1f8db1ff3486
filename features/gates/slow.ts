import type { GateTrigger } from "@/core/policy/stage";

/** One cold start is no reason to call a gate slow. */
export const MIN_RUNS_TO_JUDGE = 3;

/** The median past which a gate is slow, and what helps. The more often a gate runs, the less it may take. */
export const SLOW: Record<GateTrigger, { ms: number; advice: string }> = {
  edit: { ms: 2000, advice: "Narrow its files, or move it to the end of the turn." },
  "session-start": { ms: 2000, advice: "Have it read a file that something else keeps up to date." },
  commit: { ms: 30_000, advice: "Narrow its files, or run it before a push." },
  push: { ms: 120_000, advice: "Narrow its files, or leave the slow part to CI." },
  stop: { ms: 60_000, advice: "Give each package a gate of its own, or run it before a commit." },
  "subagent-stop": { ms: 60_000, advice: "Narrow its agent types, or move it to the end of the turn." },
};
