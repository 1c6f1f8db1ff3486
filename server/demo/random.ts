import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";

export type Random = ReturnType<typeof seededRandom>;

export function seededRandom(seed: number) {
  const generator = xoroshiro128plus(seed);
  // The first numbers of neighbouring seeds are alike.
  generator.jump();
  const next = () => uniformFloat64(generator);
  const at = <Item>(items: readonly Item[], share: number) => items[Math.floor(share * items.length)] as Item;
  return {
    chance: (probability: number) => next() < probability,
    between: (min: number, max: number) => min + Math.floor(next() * (max - min + 1)),
    pick: <Item>(items: readonly Item[]) => at(items, next()),
    /** Favours the first items, and leaves a long tail. */
    favour: <Item>(items: readonly Item[]) => at(items, next() ** 3),
    /** A duration near `ms`, and now and then several times as long. */
    around: (ms: number) => Math.round(ms * Math.exp((next() + next() + next() - 1.5) * 1.1)),
    hex: (length: number) =>
      Array.from({ length: Math.ceil(length / 8) }, () =>
        Math.floor(next() * 2 ** 32)
          .toString(16)
          .padStart(8, "0"),
      )
        .join("")
        .slice(0, length),
  };
}
