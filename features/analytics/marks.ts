/**
 * Each hour of a session has a Bloom filter of its events' values and of short runs of their text. It serves as an
 * index on every column at about 15 bytes an event. The hashes are a stored format.
 */
import { raw, type Sql } from "@/server/database";

const BITS = 8192;
const BITS_OF_A_VALUE = 5;
/** Short runs find short words, and long ones tell apart texts that share their syllables. */
const RUN_LENGTHS = [3, 5];
/** More would rule out hardly any more hours. */
const MAX_TESTED = 64;

export type MarkField =
  | "kind"
  | "status"
  | "tool"
  | "detail"
  | "family"
  | "failed"
  | "edited"
  | "builtin"
  | "rule"
  | "stage"
  | "allow"
  | "model"
  | "session"
  | "repo"
  | "person"
  | "folder"
  | "branch";

/** Something that an event has: a field's value, or a piece of `text` in its target, tool or detail. */
export type Mark = [field: MarkField | "text", value: string];

const step = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);
const bitOf = (hash: number) => Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> (32 - Math.log2(BITS));

function forEachBit([field, value]: Mark, visit: (bit: number) => void): void {
  if (field !== "text") {
    let hash = 0x811c9dc5;
    for (let at = 0; at < field.length; at++) hash = step(hash, field.charCodeAt(at));
    for (let at = 0; at < value.length; at++) hash = step(hash, value.charCodeAt(at));
    for (let round = 0; round < BITS_OF_A_VALUE; round++) visit(bitOf((hash = step(hash, 0xff))));
    return;
  }
  // Postgres and JavaScript disagree on the lower case of these two.
  const text = value.toLowerCase().replaceAll("ς", "σ").replaceAll("\u0307", "");
  for (let start = 0; start < text.length; start++) {
    let hash = 0x811c9dc5;
    for (let length = 1; length <= 5 && start + length <= text.length; length++) {
      const code = text.charCodeAt(start + length - 1);
      // A search's text may span two fields, which a space joins.
      if (code === 0x20) break;
      hash = step(hash, code);
      if (RUN_LENGTHS.includes(length) || (length === 1 && code > 0x7f)) visit(bitOf(hash));
    }
  }
}

export class MarkSet {
  private readonly bytes = Buffer.alloc(BITS / 8);
  private readonly added = new Map<Mark[0], Set<string>>();
  private readonly set = (bit: number) => {
    this.bytes[bit >> 3] = (this.bytes[bit >> 3] ?? 0) | (0x80 >> (bit & 7));
  };

  add(field: Mark[0], value: string | undefined): void {
    if (value === undefined) return;
    const values = this.added.get(field) ?? new Set();
    if (values.has(value)) return;
    this.added.set(field, values.add(value));
    forEachBit([field, value], this.set);
  }

  /** As Postgres reads a string of bits. */
  toJSON(): string {
    return `x${this.bytes.toString("hex")}`;
  }
}

/** A condition on `session_hours` that holds for every hour with an event that has all these marks. */
export function mayHave(marks: Mark[]): Sql {
  const bits = new Set<number>();
  for (const mark of marks) forEachBit(mark, (bit) => bits.add(bit));
  const stride = Math.ceil(bits.size / MAX_TESTED);
  const tests = [...bits]
    .filter((_, index) => index % stride === 0)
    .map((bit) => `get_bit(marks, ${bit}) = 1`);
  // Postgres would guess that no row passes so many tests, and plan for that. Of a CASE it guesses half.
  return raw(tests.length > 0 ? `CASE WHEN ${tests.join(" AND ")} THEN true ELSE false END` : "true");
}
