import * as v from "valibot";
import { contains, listEntries, measured, sortedPage, sortSchema, toSlice } from "@/features/analytics";
import { sql } from "@/server/database";
import type { List, Page } from "@/server/http";

/** Times come from the runs that had a line to themselves, and are null where there were none. */
export interface CommandRow {
  command: string;
  runs: number;
  failures: number;
  failureRate: number;
  p50Ms: number | null;
  p95Ms: number | null;
  totalMs: number | null;
}

export const COMMAND_COLUMNS = [
  "command",
  "runs",
  "failures",
  "failureRate",
  "p50Ms",
  "p95Ms",
  "totalMs",
] satisfies (keyof CommandRow)[];

export const commandsQuerySchema = v.object({ ...listEntries, sort: sortSchema("-runs", COMMAND_COLUMNS) });

export function listCommands(
  query: v.InferOutput<typeof commandsQuerySchema>,
  page: Page,
): Promise<List<CommandRow>> {
  // A percentile is the mean of the histogram's band that it falls in.
  const commands = sql`
    WITH bands AS (
      SELECT key, measure, nullif(part, '')::int AS band, sum(count) AS count, sum(amount) AS amount
      FROM (${measured(toSlice(query), ["runs", "failed-runs"])}) m
      WHERE ${contains(sql`key`, query.q)} GROUP BY key, measure, part
    ), counts AS (
      SELECT key, sum(count) FILTER (WHERE measure = 'runs') AS runs,
        coalesce(sum(count) FILTER (WHERE measure = 'failed-runs'), 0) AS failures
      FROM bands GROUP BY key
    ), times AS (
      SELECT key, min(mean) FILTER (WHERE share >= 0.5) AS p50, min(mean) FILTER (WHERE share >= 0.95) AS p95,
        sum(amount) AS total
      FROM (
        SELECT key, amount, round(amount / count) AS mean,
          sum(count) OVER (PARTITION BY key ORDER BY band) / sum(count) OVER (PARTITION BY key) AS share
        FROM bands WHERE band IS NOT NULL
      ) cumulative GROUP BY key
    )
    SELECT key AS command, runs, failures, round(failures / runs, 4)::float8 AS "failureRate",
      p50 AS "p50Ms", p95 AS "p95Ms", total AS "totalMs"
    FROM counts LEFT JOIN times USING (key)`;
  return sortedPage(commands, query.sort, "runs DESC, command", page);
}
