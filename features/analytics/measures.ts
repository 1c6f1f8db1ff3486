import { EDIT_TOOLS } from "@/core/events/schema";
import { raw, type Sql, sql } from "@/server/database";
import { MEASURE_NAMES, type MeasureName } from "./measure-names";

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
}

const IS_EDIT = `tool IN (${EDIT_TOOLS.map((tool) => `'${tool}'`).join(", ")})`;
/** A key is part of an index entry, which Postgres limits to about 2,700 bytes. */
const TARGET = "left(target, 500)";
/** In a line of several commands, nobody knows which one took the time. */
const OWN_DURATION = "CASE WHEN cardinality(families) = 1 AND status <> 'backgrounded' THEN duration_ms END";

const MEASURES: Record<MeasureName, Measure> = {
  events: { where: "true" },
  calls: { where: "kind = 'call'" },
  failures: { where: "status = 'failed'" },
  warnings: { where: "kind = 'call' AND stages[1] = 'warn'" },
  blocked: { where: "status = 'refused'" },
  runs: {
    where: "status IN ('ok', 'failed', 'backgrounded', 'interrupted') AND families IS NOT NULL",
    keys: "families",
    // A histogram whose bands each span 25%, which merges by adding counts.
    part: `coalesce(floor(ln(${OWN_DURATION} + 1.0::float8) / ln(1.25::float8))::text, '')`,
    amount: OWN_DURATION,
  },
  "failed-runs": {
    where: "status IN ('ok', 'failed') AND failed_families IS NOT NULL",
    keys: "failed_families",
  },
  edits: { where: `status = 'ok' AND ${IS_EDIT} AND target IS NOT NULL`, key: TARGET },
  "rejected-edits": {
    where: `status IN ('rejected', 'failed') AND ${IS_EDIT} AND target IS NOT NULL`,
    key: TARGET,
  },
  refusals: {
    where: "status = 'refused'",
    key: `coalesce(
      'rule:' || refused_rule,
      'command:' || families[1],
      CASE WHEN ${IS_EDIT} THEN 'write:' WHEN tool = 'Read' THEN 'read:' END || ${TARGET},
      'tool:' || tool)`,
    part: "coalesce(refused_by, '')",
  },
  hits: { where: "kind = 'call' AND rules IS NOT NULL", keys: "rules", part: "stages[place]" },
};

function keySource({ key = "''", keys }: Measure): string {
  return keys ? `unnest(${keys}) WITH ORDINALITY AS k (key, place)` : `LATERAL (SELECT ${key} AS key) k`;
}

/** One row `(at, scope_id, measure, key, part, amount)` for each time that an event of `source` counts. */
export function countedRows(source: Sql, names: readonly MeasureName[] = MEASURE_NAMES): Sql {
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
      measure.keys ? sql`${key} = ANY (${raw(measure.keys)})` : sql`${raw(measure.key ?? "''")} = ${key}`,
    );
  }
  if (part !== undefined) {
    conditions.push(sql`EXISTS (SELECT FROM ${raw(keySource(measure))}
      WHERE ${raw(measure.part ?? "''")} = ${part} AND k.key = coalesce(${key ?? null}::text, k.key))`);
  }
  return conditions.reduce((all, one) => sql`${all} AND ${one}`);
}

/** Whether the measure's count, with or without a key, is a number of events. */
export function countsEachEventOnce(name: MeasureName, key: string | undefined): boolean {
  return key !== undefined || !MEASURES[name].keys;
}
