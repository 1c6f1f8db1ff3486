import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { HookEvent } from "../events/schema";

/** 32 hex digits that stand for these texts. */
export function digest(...parts: string[]): string {
  return bytesToHex(sha256(utf8ToBytes(parts.join("\0"))).subarray(0, 16));
}

/** The session is left out, because a forked session repeats its parent's calls. */
export function callEventId(toolUseId: string, phase: "call" | "outcome"): string {
  return digest(toolUseId, phase);
}

/** Like a call's, it leaves out the session. */
export function usageEventId(messageId: string): string {
  return digest(messageId, "usage");
}

/**
 * The id that both a hook and a transcript can derive for a step, if there is one. A step can repeat, as when
 * another hook blocks a Stop or a subagent is resumed. Only its first time has this id.
 */
export function sharedStepId({ kind, detail, session, turn, subagent }: HookEvent): string | undefined {
  switch (kind) {
    case "session-start":
      return detail === "resume" || detail === "compact" ? undefined : digest(session, kind);
    case "prompt":
    case "stop":
    case "interrupt":
      return turn && digest(turn, kind);
    case "subagent-start":
    case "subagent-stop":
      return subagent && digest(subagent.id, kind);
    default:
      return undefined;
  }
}
