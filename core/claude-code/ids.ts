import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** 32 hex digits that stand for these texts. */
export function digest(...parts: string[]): string {
  return bytesToHex(sha256(utf8ToBytes(parts.join("\0")))).slice(0, 32);
}

/** The session is left out, because a forked session repeats its parent's calls. */
export function callEventId(toolUseId: string, phase: "call" | "outcome"): string {
  return digest(toolUseId, phase);
}
