import * as v from "valibot";
import type { Gate, GateStage, GateTrigger } from "@/core/policy";
import { contains, listEntries, measured, sortedPage, sortSchema, toSlice } from "@/features/analytics";
import { type RunFigures, runFigures, withDurations } from "@/features/commands";
import { raw, sql, toJson } from "@/server/database";
import { type List, type Page, slice as takePage } from "@/server/http";
import { MIN_RUNS_TO_JUDGE, SLOW } from "./slow";

export interface GateRow extends Omit<RunFigures, "failureRate" | "previousRuns"> {
  gate: string;
  repoId: number;
  repo: string;
  /** Null where no policy that the server has seen holds the gate. */
  on: GateTrigger | null;
  /** These are null for a gate that ran but is not in the latest version. */
  stage: GateStage | null;
  definition: Gate | null;
  version: number | null;
  /** Null with no runs. */
  failureRate: number | null;
  timeouts: number;
  /** Runs whose program, script or file was not there. */
  missing: number;
  /** Failures after which the agent was let go. */
  gaveUp: number;
  isSlow: boolean;
}

const SUMMED = ["runs", "failures", "timeouts", "missing", "totalMs", "isSlow"] as const;

/** `totals` are over all of the rows, where `isSlow` is how many are. */
export type GateList = List<GateRow> & { totals: Record<(typeof SUMMED)[number], number> };

const COLUMNS = [
  "gate",
  "repo",
  "on",
  "stage",
  "runs",
  "failures",
  "failureRate",
  "timeouts",
  "missing",
  "gaveUp",
  "p50Ms",
  "p95Ms",
  "totalMs",
  "people",
  "isSlow",
] satisfies (keyof GateRow)[];

const querySchema = v.object({ ...listEntries, sort: sortSchema("-totalMs", COLUMNS) });

/** One id is another gate in another repository. */
const NAME = "concat(repo_id, ' ', key)";

/** The published gates, whether they ran or not, and any other gate that ran. */
async function load(query: v.InferOutput<typeof querySchema>, page: Page): Promise<GateList> {
  const slice = await toSlice(query);
  const figures = await runFigures(
    slice,
    { runs: "gate-runs", failures: "failed-gates", name: NAME },
    undefined,
  );
  const gates = sql`
    WITH published AS (
      SELECT concat(repo_id, ' ', definition ->> 'id') AS name, version, definition
      FROM (
        SELECT DISTINCT ON (repo_id) repo_id, version, hash FROM policy_versions
        WHERE repo_id = coalesce(${query.repo ?? null}::int, repo_id) ORDER BY repo_id, version DESC
      ) latest JOIN policies USING (repo_id, hash), json_array_elements(body -> 'gates') definition
    ), endings AS (
      SELECT ${raw(NAME)} AS name, sum(count) FILTER (WHERE part = 'timeout') AS timeouts,
        sum(count) FILTER (WHERE part = 'missing') AS missing, sum(count) FILTER (WHERE part = 'gave-up') AS gave_up
      FROM (${measured(slice, ["gate-faults", "failed-gates"])}) m GROUP BY 1
    ), joined AS (
      SELECT *, split_part(name, ' ', 1)::int AS repo_id, substr(name, strpos(name, ' ') + 1) AS gate
      FROM json_to_recordset(${toJson([...figures].map(([name, row]) => ({ name, ...withDurations(row) })))}::json) AS figures (
        name text, runs int, failures int, "failureRate" float8, "p50Ms" float8, "p95Ms" float8, "totalMs" float8, people int
      ) FULL JOIN published USING (name) LEFT JOIN endings USING (name)
    ), placed AS (
      SELECT *, coalesce(definition ->> 'on', (
        SELECT seen ->> 'on' FROM policies, json_array_elements(body -> 'gates') seen
        WHERE repo_id = joined.repo_id AND seen ->> 'id' = gate ORDER BY created_at DESC LIMIT 1
      )) AS trigger FROM joined WHERE ${contains(sql`gate`, query.q)}
    )
    SELECT gate, repo_id AS "repoId", repos.name AS repo, trigger AS "on", version, definition,
      CASE WHEN definition IS NOT NULL THEN coalesce(definition ->> 'stage', 'warn') END AS stage,
      coalesce(runs, 0) AS runs, coalesce(failures, 0) AS failures, "failureRate", coalesce(timeouts, 0) AS timeouts,
      coalesce(missing, 0) AS missing, coalesce(gave_up, 0) AS "gaveUp", "p50Ms", "p95Ms", "totalMs", coalesce(people, 0) AS people,
      coalesce(runs >= ${MIN_RUNS_TO_JUDGE} AND "p50Ms" > (${toJson(SLOW)}::json -> trigger ->> 'ms')::int, false) AS "isSlow"
    FROM placed JOIN repos ON repos.id = repo_id`;
  const { rows } = await sortedPage<GateRow>(gates, query.sort, `gate, "repoId"`, {
    limit: 2 ** 31 - 1,
    offset: 0,
  });
  const totals = SUMMED.map((name) => [name, rows.reduce((sum, row) => sum + Number(row[name]), 0)]);
  return { ...takePage(rows, page), totals: Object.fromEntries(totals) };
}

export const gateList = { name: "gates", columns: COLUMNS, querySchema, load };
