import fc from "fast-check";

/** `FUZZ_RUNS=20000 FUZZ_SEED=7 npm test -- test/fuzz` looks further. */
export const FUZZ = {
  seed: Number(process.env.FUZZ_SEED ?? 20270104),
  numRuns: Number(process.env.FUZZ_RUNS ?? 200),
};

const MARKS = [
  ..."\0\n\r\t \"'`\\/*?[]{}()<>|&;:,.=$#!~-_%@+0\ufeff\ud800\u2028é".split(""),
  ..."$( ${ << ** ../ /* -- \x1b[ \\u __proto__ constructor null 1e999 😀".split(" "),
];

const place = fc.noBias(fc.nat(9999));
const at = (length: number, share: number) => Math.floor((length * share) / 10_000);

/** One of `samples`, with a few pieces cut, repeated, swapped for a mark or taken from another sample. */
export function mutatedText(samples: string[]) {
  const sample = fc.noBias(fc.nat(samples.length - 1)).map((index) => samples[index]!);
  const edit = fc.tuple(fc.nat(5), place, fc.nat(12), fc.constantFrom(...MARKS), sample, place);
  return fc.tuple(sample, fc.array(edit, { minLength: 1, maxLength: 5 })).map(([original, edits]) =>
    edits.reduce((text, [kind, share, length, mark, other, otherShare]) => {
      const [start, from] = [at(text.length, share), at(other.length, otherShare)];
      const [before, piece, after] = [
        text.slice(0, start),
        text.slice(start, start + length),
        text.slice(start + length),
      ];
      const middles = ["", mark, mark + piece, piece.repeat(length), other.slice(from, from + 4 * length)];
      return kind < middles.length ? before + middles[kind] + after : before + piece;
    }, original),
  );
}

function listSlots(value: any): [holder: any, key: string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...listSlots(value[key])] as [any, string][]);
}

const ODD_VALUES = [
  undefined,
  null,
  true,
  -1,
  0.5,
  2 ** 31,
  1e300,
  "",
  [],
  {},
  [null],
  [[]],
  { toString: 1 },
  "東".repeat(199),
  "x".repeat(5000),
];

/** JSON that still parses, and so gets further: a few values are odd, mutated or taken from elsewhere in it. */
export function mutatedJson(samples: string[]) {
  const edit = fc.tuple(place, fc.nat(3), fc.constantFrom(...ODD_VALUES), fc.constantFrom(...MARKS), place);
  const sample = fc.noBias(fc.nat(samples.length - 1));
  return fc.tuple(sample, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([index, edits]) => {
    const json = JSON.parse(samples[index]!);
    const slots = listSlots(json);
    for (const [share, kind, odd, mark, otherShare] of edits) {
      const [holder, key] = slots[at(slots.length, share)]!;
      const [otherHolder, otherKey] = slots[at(slots.length, otherShare)]!;
      const old = holder[key];
      const cut = typeof old === "string" ? at(old.length, otherShare) : 0;
      if (kind >= 2 && typeof old === "string") holder[key] = old.slice(0, cut) + mark + old.slice(cut);
      else holder[key] = structuredClone(kind === 0 ? otherHolder[otherKey] : odd);
    }
    return JSON.stringify(json);
  });
}

export const mutatedDocument = (samples: string[]) =>
  fc.oneof({ arbitrary: mutatedJson(samples), weight: 3 }, { arbitrary: mutatedText(samples), weight: 1 });

/** A sample, and a piece of it or a mark to repeat in its place: where time grows faster than length, if anywhere. */
export function pumpedText(samples: string[]) {
  return fc
    .tuple(
      fc.noBias(fc.nat(samples.length - 1)),
      place,
      fc.nat(8),
      fc.option(fc.constantFrom(...MARKS), { freq: 2 }),
      fc.boolean(),
    )
    .map(([index, share, length, mark, isCut]) => {
      const text = samples[index]!;
      const start = at(text.length, share);
      const piece = text.slice(start, start + length) + (mark ?? "") || " ";
      return { before: text.slice(0, start), piece, after: isCut ? "" : text.slice(start) };
    });
}

/** The processor's time, which a busy machine does not stretch as it does the clock's. */
export function cpuMs(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  return process.cpuUsage(before).user / 1000;
}
