import * as v from "valibot";
import { filtersSchema, latestEvents, searchFor, toSlice } from "@/features/analytics";
import { db } from "@/server/database";
import { queryText } from "@/server/http";

/** Most lines are unique, so no rollup can hold them. */
const MAX_RUNS_READ = 300;
const MAX_ROWS = 12;

export interface Family {
  /** How many of the latest runs, and of the latest failed runs, the lists come from at most. */
  sampleSize: number;
  variants: { line: string; runs: number; failures: number }[];
  errors: { error: string; failures: number; eventId: string }[];
}

export const familyQuerySchema = v.object({ ...filtersSchema.entries, command: queryText });

export async function getFamily({
  command,
  ...filters
}: v.InferOutput<typeof familyQuerySchema>): Promise<Family> {
  const slice = await toSlice(filters);
  const latest = (measure: "runs" | "failed-runs") =>
    latestEvents(slice, searchFor(measure, command), { limit: MAX_RUNS_READ, offset: 0 });
  const [runs, failedRuns] = [latest("runs"), latest("failed-runs")];
  const [variants, errors] = await Promise.all([
    db().$queryRaw<Family["variants"]>`
      SELECT target AS line, count(*)::int AS runs, (count(*) FILTER (WHERE ${command} = ANY (failed_families)))::int AS failures
      FROM (${runs}) sample WHERE target IS NOT NULL
      GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${MAX_ROWS}`,
    // Errors that differ only in their numbers, such as lines and counts, are one error.
    db().$queryRaw<Family["errors"]>`
      SELECT (array_agg(error ORDER BY at DESC))[1] AS error, count(*)::int AS failures, (array_agg(id ORDER BY at DESC))[1]::text AS "eventId"
      FROM (
        SELECT id, at, coalesce(split_part(extra ->> 'excerpt', E'\n', 1), extra ->> 'errorClass', 'Exit code ' || (extra ->> 'exitCode'), 'No error line was kept') AS error
        FROM (${failedRuns}) failed
      ) sample GROUP BY CASE WHEN starts_with(error, 'Exit code') THEN error ELSE translate(error, '0123456789', '') END
      ORDER BY 2 DESC, 1 LIMIT ${MAX_ROWS}`,
  ]);
  return { sampleSize: MAX_RUNS_READ, variants, errors };
}
