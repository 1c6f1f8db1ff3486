import { db, idArray, join, raw, type Sql, sql, type Transaction } from "@/server/database";
import { inSlice, type Slice } from "./filters";
import { MEASURE_NAMES, type MeasureName } from "./measure-names";
import { countedRows, countsToward, MEASURES } from "./measures";

/** Every time zone's midnight falls on a quarter hour, so days can be summed for any viewer. */
const QUARTER = 15;
const DAY = 24 * 60;
const WEEK = 7 * DAY;
/** For each scope. Past this, reading all of its keys is quicker. */
const MAX_LOOK_UPS = 200;

/** Coarsest first. A measure with many keys would have nearly as many quarter hours as events. */
const grainsOf = (name: MeasureName) => (MEASURES[name].isCharted ? [DAY, QUARTER] : [WEEK, DAY]);

const LEVELS = MEASURE_NAMES.flatMap((name) => {
  const { isPerRepo, countsPeople = false } = MEASURES[name];
  const levels = isPerRepo ? ["scope", "repo"] : ["scope", "repo", "team"];
  return grainsOf(name).flatMap((minutes) =>
    levels.map((level) => `('${name}', ${minutes}, '${level}', ${countsPeople})`),
  );
}).join(", ");

/** A statement that adds the events in `source`, which are all one person's, to the rollups. */
export function addToRollups(source: Sql, personId: number, sign: 1 | -1 = 1): Sql {
  // The order is what keeps two batches from deadlocking on each other's rows.
  return sql`
    INSERT INTO rollups (measure, minutes, scope_id, bucket, key, part, count, amount, people)
    SELECT measure, minutes, CASE level WHEN 'scope' THEN scope_id WHEN 'repo' THEN -repo_id ELSE 0 END,
      date_bin(minutes * interval '1 minute', quarter, 'epoch'), key, part, ${raw(`${sign} * sum(count), ${sign} * sum(amount)`)},
      CASE WHEN bool_or(counts_people) THEN with_person('', ${personId}) END
    FROM (
      SELECT measure, date_bin('15 minutes', at, 'epoch') AS quarter, scope_id, key, part, count(*), sum(amount) AS amount
      FROM (${countedRows(source, MEASURE_NAMES)}) counted GROUP BY 1, 2, 3, 4, 5
    ) finest
    JOIN (VALUES ${raw(LEVELS)}) levels (measure, minutes, level, counts_people) USING (measure)
    JOIN (SELECT id AS scope_id, repo_id FROM scopes WHERE person_id = ${personId}) own USING (scope_id)
    GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2, 3, 4, 5, 6
    ON CONFLICT (measure, minutes, scope_id, bucket, key, part) DO UPDATE SET
      count = rollups.count + excluded.count,
      amount = rollups.amount + excluded.amount,
      people = with_person(rollups.people, ${personId})`;
}

/** Runs a statement that deletes some of one person's events and returns them, and takes them out of the rollups. */
export async function takeFromRollups(
  transaction: Transaction,
  removal: Sql,
  personId: number,
): Promise<void> {
  const [{ emptied }] = await transaction.$queryRaw<[{ emptied: string | null }]>`
    WITH removed AS (${removal}), changed AS (${addToRollups(sql`removed`, personId, -1)} RETURNING ctid AS place, count)
    SELECT array_agg(place)::text AS emptied FROM changed WHERE count = 0`;
  await transaction.$executeRaw`DELETE FROM rollups WHERE ctid = ANY (${emptied}::tid[])`;
}

interface Span {
  fromMs: number;
  toMs: number;
  /** The rollup that covers it exactly. With none, raw events do. */
  minutes: number | undefined;
}

/** Covers a range with the coarsest buckets that fit inside it, and its ragged ends with finer ones. */
function cover(fromMs: number, toMs: number, [minutes, ...finer]: number[]): Span[] {
  if (fromMs >= toMs) return [];
  if (minutes === undefined) return [{ fromMs, toMs, minutes }];
  const size = minutes * 60_000;
  const [first, last] = [Math.ceil(fromMs / size) * size, Math.floor(toMs / size) * size];
  if (first >= last) return cover(fromMs, toMs, finer);
  return [
    ...cover(fromMs, first, finer),
    { fromMs: first, toMs: last, minutes },
    ...cover(last, toMs, finer),
  ];
}

interface Detail {
  /** Keeps buckets to a quarter hour, for cutting into a viewer's days. */
  byQuarter?: boolean;
  /** Keeps these apart. `REPO_OF_ROW` then gives a row's repository. */
  by?: "repo" | "scope";
  /** Only these keys. */
  keys?: string[] | undefined;
}

function rollupScopes({ scopeIds, wholeRepoId }: Slice, by: Detail["by"]): Sql {
  if (wholeRepoId !== undefined && by !== "scope") return sql`= ${-wholeRepoId}`;
  if (scopeIds) return sql`= ANY (${idArray(scopeIds)})`;
  if (by === "scope") return sql`IN (SELECT id FROM scopes)`;
  return by === "repo" ? sql`IN (SELECT -id FROM repos)` : sql`= 0`;
}

/** Naming each bucket lets the index go straight to a few keys within it. */
function inBuckets({ fromMs, toMs, minutes }: Span & { minutes: number }, { keys }: Detail): Sql {
  const size = minutes * 60_000;
  const length = (toMs - fromMs) / size;
  if (!keys || keys.length * length > MAX_LOOK_UPS)
    return sql`bucket >= ${new Date(fromMs)} AND bucket < ${new Date(toMs)}`;
  return sql`bucket = ANY (${Array.from({ length }, (_, index) => new Date(fromMs + index * size))}::timestamptz[])`;
}

export const REPO_OF_ROW =
  "CASE WHEN scope_id < 0 THEN -scope_id ELSE (SELECT repo_id FROM scopes WHERE id = scope_id) END";

/**
 * A query for rows `(bucket, scope_id, measure, key, part, count, amount, people)` that sum to the slice's
 * figures. The measures must be all charted or all not.
 */
export function measured(slice: Slice, names: [MeasureName, ...MeasureName[]], detail: Detail = {}): Sql {
  const by = detail.by ?? (MEASURES[names[0]].isPerRepo ? "repo" : undefined);
  const spans = cover(slice.fromMs, slice.toMs, detail.byQuarter ? [QUARTER] : grainsOf(names[0]));
  const hasKey = detail.keys ? sql`key = ANY (${detail.keys}::text[])` : sql`true`;
  const queries = spans.map(({ minutes, fromMs, toMs }) => {
    if (minutes !== undefined) {
      return sql`SELECT bucket, scope_id, measure, key, part, count, amount, people FROM rollups
        WHERE measure IN (${join(names)}) AND minutes = ${minutes} AND scope_id ${rollupScopes(slice, by)}
          AND ${inBuckets({ fromMs, toMs, minutes }, detail)} AND ${hasKey}`;
    }
    const counts = join(
      names.map((name) => sql`(${countsToward(name)})`),
      " OR ",
    );
    const people = MEASURES[names[0]].countsPeople
      ? sql`with_person('', (SELECT person_id FROM scopes WHERE id = scope_id))`
      : sql`NULL::varbit`;
    // An edge is shorter than a day, so time narrows it best. OFFSET 0 keeps Postgres off the index of scopes.
    const span = { ...slice, fromMs, toMs };
    return sql`(
      WITH edge AS MATERIALIZED (
        SELECT * FROM (SELECT * FROM events WHERE ${inSlice({ ...span, scopeIds: undefined }, "at")} AND (${counts}) OFFSET 0) events
        WHERE ${inSlice(span, "at")}
      )
      SELECT at AS bucket, scope_id, measure COLLATE "C", key COLLATE "C", part COLLATE "C", 1 AS count, amount, ${people} AS people
      FROM (${countedRows(sql`edge`, names)}) counted WHERE ${hasKey})`;
  });
  return queries.length > 0 ? join(queries, " UNION ALL ") : sql`SELECT * FROM rollups WHERE false`;
}

/** One of a measure's counts, or their sum. */
export async function countEvents(
  slice: Slice,
  name: MeasureName,
  key?: string,
  part?: string,
): Promise<number> {
  const [{ total }] = await db().$queryRaw<[{ total: number }]>`
    SELECT coalesce(sum(count), 0)::int AS total FROM (${measured(slice, [name], { keys: key === undefined ? undefined : [key] })}) m
    WHERE part = coalesce(${part ?? null}, part)`;
  return total;
}
