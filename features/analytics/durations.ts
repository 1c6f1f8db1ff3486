/** Durations are kept as a histogram whose bands each span 25%. A band's counter is a count beside a sum. */
import { counterAt, readCounters } from "./counters";

const SUM_DIGITS = 15;

export interface Durations {
  /** How many runs the other figures come from. */
  timedRuns: number;
  p50Ms: number | null;
  p95Ms: number | null;
  totalMs: number | null;
}

/** SQL for the histogram of one duration. Null gives null. */
export const histogramOf = (duration: string) =>
  counterAt(
    `floor(ln((${duration}) + 1.0::float8) / ln(1.25::float8))::int`,
    `1${"0".repeat(SUM_DIGITS)} + ${duration}`,
  );

/** A percentile is the mean of the band that it falls in. */
export function readDurations(histogram: string | null): Durations {
  const bands = readCounters(histogram)
    .map((band) => ({ count: Number(band.slice(0, -SUM_DIGITS)), sumMs: Number(band.slice(-SUM_DIGITS)) }))
    .filter(({ count }) => count > 0);
  const every = bands.reduce((sum, { count }) => sum + count, 0);
  function percentile(percent: number): number | null {
    let through = 0;
    const band = bands.find(({ count }) => (through += count) * 100 >= every * percent);
    return band ? Math.round(band.sumMs / band.count) : null;
  }
  const totalMs = every > 0 ? bands.reduce((sum, { sumMs }) => sum + sumMs, 0) : null;
  return { timedRuns: every, p50Ms: percentile(50), p95Ms: percentile(95), totalMs };
}
