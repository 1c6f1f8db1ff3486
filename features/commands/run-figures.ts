import {
  contains,
  type Durations,
  measured,
  type MeasureName,
  readDurations,
  type Slice,
  sliceBefore,
} from "@/features/analytics";
import { findCiAgent } from "@/server/auth";
import { db, queryMany, raw, sql } from "@/server/database";

/** Times come from the runs whose own time is known, and are null where there were none. */
export interface RunFigures extends Durations {
  runs: number;
  failures: number;
  failureRate: number;
  people: number;
  /** Runs in as long a time, just before. */
  previousRuns: number;
}

export const FIGURE_COLUMNS = [
  "runs",
  "failures",
  "failureRate",
  "p50Ms",
  "p95Ms",
  "totalMs",
  "timedRuns",
  "people",
  "previousRuns",
] satisfies (keyof RunFigures)[];

interface Counted {
  runs: MeasureName;
  failures: MeasureName;
  /** SQL that makes a row's name from a rollup's `key`, or null to leave it out. */
  name: string;
}

type Sums = Pick<RunFigures, "runs" | "failures" | "people"> & { name: string; histogram: string | null };

/** Figures whose times are not read yet, which is slow for thousands of names. */
type Unread = Omit<RunFigures, keyof Durations> & Pick<Sums, "histogram">;

export const withDurations = <Row extends Unread>({ histogram, ...row }: Row) => ({
  ...row,
  ...readDurations(histogram),
});

/** Each name's figures. */
export async function runFigures(
  slice: Slice,
  { runs, failures, name }: Counted,
  search: string | undefined,
): Promise<Map<string, Unread>> {
  const ciAgent = await findCiAgent();
  const lastPerson = await db().person.aggregate({ _max: { id: true } });
  const personBits = raw(String((lastPerson._max.id ?? 0) + 1));
  const everyone = sql`bit_or(people::bit(${personBits}))`;
  const [sums, before] = await Promise.all([
    queryMany<Sums>(sql`
      SELECT * FROM (
        SELECT ${raw(name)} AS name, sum(count) FILTER (WHERE measure = ${runs}) AS runs,
          coalesce(sum(count) FILTER (WHERE measure = ${failures}), 0) AS failures, sum(amount)::text AS histogram,
          bit_count(${ciAgent ? sql`set_bit(${everyone}, ${ciAgent.id}, 0)` : everyone}) AS people
        FROM (${measured(slice, [runs, failures])}) m GROUP BY 1
      ) named WHERE name IS NOT NULL AND ${contains(sql`name`, search)}`),
    queryMany<{ name: string; count: number }>(
      sql`SELECT ${raw(name)} AS name, sum(count) AS count FROM (${measured(sliceBefore(slice), [runs])}) m GROUP BY 1`,
    ),
  ]);
  const previous = new Map(before.map(({ name, count }) => [name, count]));
  return new Map(
    sums.map(({ name, runs, failures, histogram, people }) => [
      name,
      {
        runs,
        failures,
        failureRate: Math.round((failures / runs) * 10_000) / 10_000,
        histogram,
        people,
        previousRuns: previous.get(name) ?? 0,
      },
    ]),
  );
}
