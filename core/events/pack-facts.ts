/**
 * A call's facts mostly repeat its command line or path. Packed, a word that occurs in that text is a number: its
 * place and length. This is a stored format.
 */
import type { CallFacts } from "./schema";

type Word = string | number;
type Packed = [
  commands?: Word[][] | 0,
  reads?: Word[] | 0,
  writes?: Word[] | 0,
  rest?: Omit<CallFacts, "commands" | "reads" | "writes"> | 0,
];

const LENGTHS = 1024;
/** A shorter word is no longer than its number. */
const MIN_LENGTH = 4;

export function packFacts({ commands, reads, writes, ...rest }: CallFacts, target = ""): string {
  const pack = (word: string): Word => {
    const start = word.length >= MIN_LENGTH && word.length < LENGTHS ? target.indexOf(word) : -1;
    return start < 0 ? word : start * LENGTHS + word.length;
  };
  const packed: Packed = [
    commands?.map((argv) => argv.map(pack)) ?? 0,
    reads?.map(pack) ?? 0,
    writes?.map(pack) ?? 0,
    Object.values(rest).some((value) => value !== undefined) ? rest : 0,
  ];
  while (packed.at(-1) === 0) packed.pop();
  return JSON.stringify(packed);
}

export function unpackFacts(text: string | null, target: string | null): CallFacts | undefined {
  if (text === null) return undefined;
  const unpack = (word: Word): string => {
    if (typeof word === "string") return word;
    const start = Math.floor(word / LENGTHS);
    return (target ?? "").slice(start, start + (word % LENGTHS));
  };
  const [commands, reads, writes, rest]: Packed = JSON.parse(text);
  return {
    ...(commands && { commands: commands.map((argv) => argv.map(unpack)) }),
    ...(reads && { reads: reads.map(unpack) }),
    ...(writes && { writes: writes.map(unpack) }),
    ...(rest || undefined),
  };
}

/** A stored row, with its facts unpacked. */
export function withFacts<Row extends { facts: string | null; target: string | null }>(row: Row) {
  return { ...row, facts: unpackFacts(row.facts, row.target) };
}

/** How `Row` is stored. */
export type WithPackedFacts<Row> = Omit<Row, "facts" | "target"> & {
  facts: string | null;
  target: string | null;
};
