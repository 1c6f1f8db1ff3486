import { contains, measured, type MeasureName, type Slice, sliceBefore } from "@/features/analytics";
import { findCiAgent } from "@/server/auth";
import { db, raw, type Sql, sql } from "@/server/database";

/** Times come from the runs whose own time is known, and are null where there were none. */
export interface RunFigures {
  runs: number;
  failures: number;
  failureRate: number;
  p50Ms: number | null;
  p95Ms: number | null;
  totalMs: number | null;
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
  "people",
  "previousRuns",
] satisfies (keyof RunFigures)[];

interface Counted {
  runs: MeasureName;
  failures: MeasureName;
  /** SQL that makes a row's name from a rollup's `key`, or null to leave it out. */
  name: string;
}

/** A query for each name's figures. */
export async function runFigures(
  slice: Slice,
  { runs, failures, name }: Counted,
  search: string | undefined,
): Promise<Sql> {
  const ciAgent = await findCiAgent();
  const lastPerson = await db().person.aggregate({ _max: { id: true } });
  const personBits = raw(String((lastPerson._max.id ?? 0) + 1));
  const everyone = ciAgent ? sql`set_bit(bit_or(people), ${ciAgent.id}, 0)` : sql`bit_or(people)`;
  // A percentile is the mean of the histogram's band that it falls in.
  return sql`
    WITH bands AS (
      SELECT ${raw(name)} AS name, measure, part, sum(count) AS count, sum(amount) AS amount,
        bit_or(people::bit(${personBits})) AS people
      FROM (${measured(slice, [runs, failures])}) m GROUP BY 1, 2, 3
    ), counts AS (
      SELECT name, sum(count) FILTER (WHERE measure = ${runs}) AS runs,
        coalesce(sum(count) FILTER (WHERE measure = ${failures}), 0) AS failures, bit_count(${everyone}) AS people
      FROM bands WHERE name IS NOT NULL AND ${contains(sql`name`, search)} GROUP BY name
    ), times AS (
      SELECT name, min(mean) FILTER (WHERE through * 2 >= every) AS p50, min(mean) FILTER (WHERE through * 20 >= every * 19) AS p95,
        sum(amount) AS total
      FROM (
        SELECT name, amount, round(amount::float8 / count) AS mean,
          sum(count::int) OVER (PARTITION BY name ORDER BY part::int) AS through, sum(count::int) OVER (PARTITION BY name) AS every
        FROM bands WHERE measure = ${runs} AND part <> ''
      ) cumulative GROUP BY name
    ), before AS (
      SELECT ${raw(name)} AS name, sum(count) AS count FROM (${measured(sliceBefore(slice), [runs])}) m GROUP BY 1
    )
    SELECT name, runs, failures, round(failures / runs, 4)::float8 AS "failureRate", p50 AS "p50Ms", p95 AS "p95Ms",
      total AS "totalMs", people, coalesce(before.count, 0) AS "previousRuns"
    FROM counts LEFT JOIN times USING (name) LEFT JOIN before USING (name)`;
}
