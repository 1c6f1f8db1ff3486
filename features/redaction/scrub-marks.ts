import { createHash, randomBytes } from "node:crypto";
import { groupBy } from "@/core/group-by";
import type { FindSpans, Span } from "@/core/redaction";
import { SCRUB_LIMITS } from "@/core/privacy-limits";

/** What is kept of a scrubbed string: enough to recognise it, and not the string. */
export interface ScrubMark {
  length: number;
  fingerprint: number;
  salt: string;
  hash: string;
}

const hashOf = (salt: string, text: string) => createHash("sha256").update(salt).update(text).digest("hex");

function fingerprintAt(text: string, start: number): number {
  let mixed = 0;
  for (let at = start; at < start + SCRUB_LIMITS.minLength; at++)
    mixed = Math.imul(mixed ^ text.charCodeAt(at), 0x9e3779b1);
  return mixed >>> 16;
}

export function markOf(text: string): ScrubMark {
  const salt = randomBytes(16).toString("hex");
  return { length: text.length, fingerprint: fingerprintAt(text, 0), salt, hash: hashOf(salt, text) };
}

export function isMarkOf({ salt, hash }: ScrubMark, text: string): boolean {
  return hashOf(salt, text) === hash;
}

/** One pass over a text, however many strings were scrubbed. */
export function compileMarks(marks: ScrubMark[]): FindSpans | undefined {
  if (marks.length === 0) return undefined;
  const byFingerprint = groupBy(marks, ({ fingerprint }) => fingerprint);
  const isUsed = new Uint8Array(2 ** 16);
  for (const { fingerprint } of marks) isUsed[fingerprint] = 1;
  return (text) => {
    const spans: Span[] = [];
    for (let start = 0; start + SCRUB_LIMITS.minLength <= text.length; start++) {
      const fingerprint = fingerprintAt(text, start);
      if (!isUsed[fingerprint]) continue;
      for (const mark of byFingerprint.get(fingerprint) ?? []) {
        const end = start + mark.length;
        if (end <= text.length && isMarkOf(mark, text.slice(start, end))) spans.push({ start, end });
      }
    }
    return spans;
  };
}
