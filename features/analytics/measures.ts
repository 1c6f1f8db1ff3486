import { EDIT_TOOLS, TOKEN_KINDS } from "@/core/events/schema";
import { raw, type Sql, sql } from "@/server/database";
import { counterList } from "./counters";
import { histogramOf } from "./durations";
import type { Search } from "./find-events";
import type { Mark } from "./marks";
import { MEASURE_IDS } from "./measure-ids";
import type { MeasureName } from "./measure-names";

/**
 * SQL over a row of `events`. Rollups, raw counts and the list behind a number are all made from this one
 * definition, which is why they add up.
 */
interface Measure {
  /** Where it names one `kind`, a ragged end of a range is read through the index of hours and kinds. */
  where: string;
  /** What the event is counted under: one key, or an array of them. By default, "". */
  key?: string;
  keys?: string;
  /** A second dimension. With `keys`, it may use `key`. */
  part?: string;
  /** Summed beside the count: a number, or a list of counters. */
  amount?: string;
  /** It is drawn by the viewer's days, so it is kept by quarter hour. It should have few keys. */
  isCharted?: boolean;
  /** It is kept only for the whole team. */
  isUnsegmented?: boolean;
  /** A mark that each of its events has. */
  mark?: Mark;
  /** The field whose mark an event's key is. */
  keyField?: Mark[0];
  countsPeople?: boolean;
}

const IS_EDIT = `tool IN (${EDIT_TOOLS.map((tool) => `'${tool}'`).join(", ")})`;
/** A key is part of an index entry, which Postgres limits to about 2,700 bytes. */
const TARGET = "left(target, 500)";
const ENDED = "kind = 'outcome'";
const EDITED = `${ENDED} AND edited_paths IS NOT NULL`;
const RAN = `${ENDED} AND status IN ('ok', 'failed', 'backgrounded', 'interrupted')`;

const withStatus = (status: string) => ({
  where: `${ENDED} AND status = '${status}'`,
  mark: ["status", status] satisfies Mark,
});

const REFUSED = { ...withStatus("refused"), part: "coalesce(refused_by, '')" };
const REFUSED_CALL = `coalesce(
  CASE cardinality(families) WHEN 1 THEN 'command:' ELSE 'line:' END || left(array_to_string(families, ', '), 500),
  CASE WHEN ${IS_EDIT} THEN 'write:' WHEN tool = 'Read' THEN 'read:' END || ${TARGET},
  'tool:' || tool)`;

const GATE = { key: "detail", keyField: "detail", mark: ["kind", "gate"] } satisfies Partial<Measure>;
const GATE_RESULT = "(extra #>> '{gate,result}')";

/** A column of `contexts`, for a row of `events`. */
export const ofContext = (column: "model" | "policy_hash") =>
  `(SELECT ${column} FROM contexts WHERE contexts.id = context_id)`;

function timed(hasOwnTime: string) {
  const amount = `CASE WHEN ${hasOwnTime} AND status IS DISTINCT FROM 'backgrounded' THEN ${histogramOf("duration_ms")} END`;
  return { amount, countsPeople: true };
}

export const MEASURES: Record<MeasureName, Measure> = {
  events: { where: "kind <> 'usage'" },
  "scope-events": { where: "kind <> 'usage'", key: "scope_id", isUnsegmented: true },
  calls: { where: "kind = 'call'", isCharted: true },
  failures: { ...withStatus("failed"), isCharted: true },
  warnings: {
    where: "kind = 'call' AND rules IS NOT NULL AND stages[1] = 'warn' AND NOT is_imported",
    mark: ["stage", "warn"],
    isCharted: true,
  },
  blocked: { ...withStatus("refused"), isCharted: true },
  runs: {
    where: `${RAN} AND families IS NOT NULL`,
    keys: "families",
    keyField: "family",
    // In a line of several commands, nobody knows which one took the time.
    ...timed("cardinality(families) = 1"),
  },
  "failed-runs": {
    where: `${ENDED} AND status IN ('ok', 'failed') AND failed_families IS NOT NULL`,
    keys: "failed_families",
    keyField: "failed",
  },
  uses: { where: RAN, key: "tool", keyField: "tool", ...timed("true") },
  "failed-uses": { ...withStatus("failed"), key: "tool", keyField: "tool" },
  edits: { where: EDITED, keys: "edited_paths", keyField: "edited" },
  "repo-edits": { where: EDITED, amount: "cardinality(edited_paths)" },
  "rejected-edits": {
    where: `${ENDED} AND status IN ('rejected', 'failed') AND ${IS_EDIT} AND target IS NOT NULL`,
    key: TARGET,
    keyField: "text",
  },
  refusals: { ...REFUSED, key: `coalesce('rule:' || refused_rule, ${REFUSED_CALL})` },
  "refused-calls": { ...REFUSED, key: REFUSED_CALL },
  hits: {
    where: "kind = 'call' AND rules IS NOT NULL",
    keys: "rules",
    keyField: "rule",
    part: "CASE WHEN is_imported THEN 'imported' ELSE stages[array_position(rules, key)] END",
  },
  prompts: {
    where: "kind = 'permission-request' AND allow_entry IS NOT NULL",
    key: "allow_entry",
    keyField: "allow",
  },
  risks: {
    where: "builtins IS NOT NULL",
    keys: "builtins",
    keyField: "builtin",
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
    where: "kind = 'usage' AND tokens IS NOT NULL",
    mark: ["kind", "usage"],
    part: `coalesce(${ofContext("model")}, '')`,
    amount: counterList(TOKEN_KINDS.map((_, index) => `tokens[${index + 1}]`)),
    isCharted: true,
  },
};

const keySource = ({ key = "''", keys }: Measure) =>
  `(SELECT ${keys ? `unnest(${keys})` : `(${key})::text`} AS key) k`;

/** A query for one row `(measure, at, scope_id, key, part, amount)` for each time that an event of `source` counts. */
export function countedRows(source: Sql, names: readonly MeasureName[]): Sql {
  const queries = names.map((name) => {
    const { where, key = "''", keys, part = "''", amount = "NULL" } = MEASURES[name];
    const keyed = `SELECT *, ${keys ? `unnest(${keys})` : `(${key})::text`} AS key FROM source WHERE ${where}`;
    return `SELECT ${MEASURE_IDS[name]}::smallint AS measure, at, scope_id, key COLLATE "C", (${part})::text COLLATE "C" AS part,
      (${amount})::numeric AS amount FROM (${keyed}) keyed`;
  });
  return sql`WITH source AS (${source}) ${raw(queries.join(" UNION ALL "))}`;
}

/** The events behind one of a measure's counts. */
export function searchFor(name: MeasureName, key?: string, part?: string): Search {
  const { mark, keyField } = MEASURES[name];
  const marks = [mark, keyField && key !== undefined ? ([keyField, key] satisfies Mark) : undefined];
  return { condition: countsToward(name, key, part), marks: marks.filter((each) => each !== undefined) };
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

/** A condition on `events` that rules out most of those with none of these keys, before they are taken apart. */
export function mayHaveKey(name: MeasureName, keys: string[] | undefined): Sql {
  const column = MEASURES[name].keys;
  return keys && column ? sql`${raw(column)} && ${keys}::text[]` : sql`true`;
}

/** What an event is counted under, for a measure with one key to an event. */
export function keyOf(name: MeasureName): Sql {
  return raw(`(${MEASURES[name].key ?? "''"})::text`);
}

/** Whether the measure's count, with or without a key, is a number of events. */
export function countsEachEventOnce(name: MeasureName, key: string | undefined): boolean {
  return key !== undefined || !MEASURES[name].keys;
}
