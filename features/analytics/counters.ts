/**
 * Several counters side by side in one wide decimal, such as a histogram's bands. Postgres adds two such lists by
 * adding the numbers, and stores none of the zeros at either end.
 */
const DIGITS = 24;

/** SQL for a list that has `value` in one place, counted from 0, and zeros elsewhere. */
export const counterAt = (place: string | number, value: string) =>
  `((${value})::text || 'e' || (${place}) * ${DIGITS})::numeric`;

/** SQL for a list of values, which must not be negative. */
export const counterList = (values: string[]) =>
  `(${values
    .toReversed()
    .map((value) => `lpad((${value})::text, ${DIGITS}, '0')`)
    .join(" || ")})::numeric`;

/** The digits of each counter in a list, from place 0. */
export function readCounters(list: string | null): string[] {
  const counters: string[] = [];
  for (let end = list?.length ?? 0; list && end > 0; end -= DIGITS)
    counters.push(list.slice(Math.max(0, end - DIGITS), end));
  return counters;
}
