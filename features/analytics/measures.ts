import { EDIT_TOOLS, TOKEN_KINDS } from "@/core/events/schema";
import { raw, type Sql, sql } from "@/server/database";
import type { MeasureName } from "./measure-names";

/**
 * SQL over a row of `events`. Rollups, raw counts and the list behind a number are all made from this one
 * definition, which is why they add up.
 */
interface Measure {
  where: string;
  /** What the event is counted under: one key, or an array of them. By default, "". */
  key?: string;
  keys?: string;
  /** A second dimension. With `keys`, `place` is the key's position. */
  part?: string;
  /** Summed beside the count. */
  amount?: string;
  /** It is drawn by the viewer's days, so it is kept by quarter hour. It should have few keys. */
  isCharted?: boolean;
  /** Its keys mean something only within one repository. */
  isPerRepo?: boolean;
  countsPeople?: boolean;
}

const IS_EDIT = `tool IN (${EDIT_TOOLS.map((tool) => `'${tool}'`).join(", ")})`;
/** A key is part of an index entry, which Postgres limits to about 2,700 bytes. */
const TARGET = "left(target, 500)";
const RAN = "status IN ('ok', 'failed', 'backgrounded', 'interrupted')";

const REFUSED = { where: "status = 'refused'", part: "coalesce(refused_by, '')" };
const REFUSED_CALL = `coalesce(
  CASE cardinality(families) WHEN 1 THEN 'command:' ELSE 'line:' END || left(array_to_string(families, ', '), 500),
  CASE WHEN ${IS_EDIT} THEN 'write:' WHEN tool = 'Read' THEN 'read:' END || ${TARGET},
  'tool:' || tool)`;

const GATE = { key: "detail", isPerRepo: true };
const GATE_RESULT = "(extra #>> '{gate,result}')";

/** Counts runs in a histogram whose bands each span 25%. Two such histograms merge by adding their counts. */
function timed(hasOwnTime: string) {
  const duration = `CASE WHEN ${hasOwnTime} AND status IS DISTINCT FROM 'backgrounded' THEN duration_ms END`;
  const part = `coalesce(floor(ln(${duration} + 1.0::float8) / ln(1.25::float8))::int::text, '')`;
  return { part, amount: duration, countsPeople: true };
}

export const MEASURES: Record<MeasureName, Measure> = {
  events: { where: "kind <> 'usage'", isCharted: true },
  calls: { where: "kind = 'call'", isCharted: true },
  failures: { where: "status = 'failed'", isCharted: true },
  warnings: {
    where: "kind = 'call' AND rules IS NOT NULL AND stages[1] = 'warn' AND NOT is_imported",
    isCharted: true,
  },
  blocked: { where: "status = 'refused'", isCharted: true },
  // In a line of several commands, nobody knows which one took the time.
  runs: { where: `${RAN} AND families IS NOT NULL`, keys: "families", ...timed("cardinality(families) = 1") },
  "failed-runs": {
    where: "status IN ('ok', 'failed') AND failed_families IS NOT NULL",
    keys: "failed_families",
  },
  uses: { where: RAN, key: "tool", ...timed("true") },
  "failed-uses": { where: "status = 'failed'", key: "tool" },
  edits: { where: "edited_paths IS NOT NULL", keys: "edited_paths", isPerRepo: true },
  "rejected-edits": {
    where: `status IN ('rejected', 'failed') AND ${IS_EDIT} AND target IS NOT NULL`,
    key: TARGET,
    isPerRepo: true,
  },
  refusals: { ...REFUSED, key: `coalesce('rule:' || refused_rule, ${REFUSED_CALL})` },
  "refused-calls": { ...REFUSED, key: REFUSED_CALL },
  hits: {
    where: "kind = 'call' AND rules IS NOT NULL",
    keys: "rules",
    part: "CASE WHEN is_imported THEN 'imported' ELSE stages[place] END",
  },
  prompts: { where: "allow_entry IS NOT NULL", key: "allow_entry", isPerRepo: true },
  risks: {
    where: "builtins IS NOT NULL",
    keys: "builtins",
    part: "CASE WHEN families IS NULL THEN tool WHEN cardinality(families) = 1 THEN families[1] ELSE '' END",
  },
  "gate-runs": { where: "kind = 'gate'", ...GATE, ...timed("true") },
  "failed-gates": {
    where: `kind = 'gate' AND ${GATE_RESULT} = 'failed'`,
    ...GATE,
    part: "CASE WHEN extra #>> '{gate,gaveUp}' = 'true' THEN 'gave-up' ELSE '' END",
  },
  "gate-faults": {
    where: `kind = 'gate' AND ${GATE_RESULT} IN ('timeout', 'missing')`,
    ...GATE,
    part: GATE_RESULT,
  },
  tokens: {
    where: "tokens IS NOT NULL",
    keys: `'{${TOKEN_KINDS.join(",")}}'::text[]`,
    part: "coalesce(model, '')",
    amount: "tokens[place]",
    isCharted: true,
  },
};

function keySource({ key = "''", keys }: Measure): string {
  return keys ? `unnest(${keys}) WITH ORDINALITY AS k (key, place)` : `LATERAL (SELECT ${key} AS key) k`;
}

/** One row `(at, scope_id, measure, key, part, amount)` for each time that an event of `source` counts. */
export function countedRows(source: Sql, names: readonly MeasureName[]): Sql {
  return names
    .map((name) => {
      const measure = MEASURES[name];
      return sql`SELECT at, scope_id, ${raw(`'${name}'::text AS measure, key::text, (${measure.part ?? "''"})::text AS part,
        coalesce(${measure.amount ?? 0}, 0)::bigint AS amount`)}
        FROM ${source} e, ${raw(keySource(measure))} WHERE ${raw(measure.where)}`;
    })
    .reduce((all, one) => sql`${all} UNION ALL ${one}`);
}

/** A condition on `events`: the row counts toward the measure, under `key` and `part` where they are given. */
export function countsToward(name: MeasureName, key?: string, part?: string): Sql {
  const measure = MEASURES[name];
  const conditions = [raw(measure.where)];
  if (key !== undefined) {
    conditions.push(
      measure.keys ? sql`${raw(measure.keys)} @> ARRAY[${key}::text]` : sql`${keyOf(name)} = ${key}`,
    );
  }
  if (part !== undefined) {
    conditions.push(sql`EXISTS (SELECT FROM ${raw(keySource(measure))}
      WHERE ${raw(measure.part ?? "''")} = ${part} AND k.key = coalesce(${key ?? null}::text, k.key))`);
  }
  return conditions.reduce((all, one) => sql`${all} AND ${one}`);
}

/** What an event is counted under, for a measure with one key to an event. */
export function keyOf(name: MeasureName): Sql {
  return raw(MEASURES[name].key ?? "''");
}

/** Whether the measure's count, with or without a key, is a number of events. */
export function countsEachEventOnce(name: MeasureName, key: string | undefined): boolean {
  return key !== undefined || !MEASURES[name].keys;
}
