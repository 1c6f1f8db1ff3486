import type { MeasureName } from "./measure-names";
import { MEASURES } from "./measures";

/** Every time zone's midnight falls on a quarter hour, so days can be summed for any viewer. */
export const QUARTER = 15;
const DAY = 24 * 60;
const WEEK = 7 * DAY;

/** In minutes, coarsest first. A measure with many keys would have nearly as many quarter hours as events. */
export const grainsOf = (name: MeasureName) => (MEASURES[name].isCharted ? [DAY, QUARTER] : [WEEK, DAY]);

export interface Span {
  fromMs: number;
  toMs: number;
  /** The rollup that covers it exactly. With none, raw events do. */
  minutes: number | undefined;
}

/** Covers a range with the coarsest buckets that fit inside it, and its ragged ends with finer ones. */
export function cover(fromMs: number, toMs: number, [minutes, ...finer]: number[]): Span[] {
  if (fromMs >= toMs) return [];
  if (minutes === undefined) return [{ fromMs, toMs, minutes }];
  const size = minutes * 60_000;
  const [first, last] = [Math.ceil(fromMs / size) * size, Math.floor(toMs / size) * size];
  if (first >= last) return cover(fromMs, toMs, finer);
  return [
    ...cover(fromMs, first, finer),
    { fromMs: first, toMs: last, minutes },
    ...cover(last, toMs, finer),
  ];
}
