import { db, idArray, join, raw, type Sql, sql } from "@/server/database";
import { inSlice, knownFromMs, type Slice } from "./filters";
import { cover, grainsOf, QUARTER, type Span } from "./grains";
import { MEASURE_IDS } from "./measure-ids";
import type { MeasureName } from "./measure-names";
import { countedRows, countsToward, mayHaveKey, MEASURES } from "./measures";

type Names = [MeasureName, ...MeasureName[]];

interface Detail {
  /** Keeps buckets to a quarter hour, for cutting into a viewer's days. */
  byQuarter?: boolean;
  /** Makes sure of each row's `repo_id`. Only charted measures need asking. */
  byRepo?: boolean;
  /** Only these keys. */
  keys?: string[] | undefined;
  /** The repository of each of `keys`. Rows of those keys in others may then be left out. */
  repoIds?: number[] | undefined;
}

function listSpans(slice: Slice, name: MeasureName, { byQuarter, byRepo }: Detail): Span[] {
  const { segmentId, quarterSegmentId, horizonMs, toMs } = slice;
  const hasQuarters =
    quarterSegmentId !== undefined && (segmentId === 0 || slice.repoId !== undefined || !byRepo);
  const grains = (byQuarter ? [QUARTER] : grainsOf(name)).filter((minutes) =>
    minutes === QUARTER ? hasQuarters : segmentId !== undefined,
  );
  // Where events were dropped, the nearest bucket's edge has to do.
  const size = (grains.at(-1) ?? QUARTER) * 60_000;
  const snap = (ms: number) => (ms < horizonMs ? Math.round(ms / size) * size : ms);
  // A range that runs past the last event has no ragged end: the whole of its last bucket holds nothing more.
  const coarsest = (grains[0] ?? QUARTER) * 60_000;
  const end = toMs >= slice.endMs ? Math.ceil(toMs / coarsest) * coarsest : snap(toMs);
  return cover(snap(knownFromMs(slice)), end, grains);
}

/** Past this many keys, looking each up in every bucket is slower than reading them all. */
const MAX_LOOK_UPS = 20;

function hasKey({ keys }: Detail): Sql {
  if (!keys) return sql`true`;
  const test = sql`key = ANY (${keys}::text[])`;
  return keys.length > MAX_LOOK_UPS ? sql`(${test}) IS TRUE` : test;
}

function fromRollups(slice: Slice, names: Names, spans: Span[], detail: Detail): Sql {
  const ranges = spans.flatMap(({ fromMs, toMs, minutes }) => {
    const segmentId = minutes === QUARTER ? slice.quarterSegmentId : slice.segmentId;
    const repoId = slice.repoId ?? (minutes === QUARTER && !detail.byRepo ? 0 : undefined);
    return names.map(
      (name) => sql`segment_id = ${segmentId} AND minutes = ${minutes} AND measure = ${MEASURE_IDS[name]}
        AND bucket >= ${new Date(fromMs)} AND bucket < ${new Date(toMs)} AND ${repoId === undefined ? sql`repo_id > 0` : sql`repo_id = ${repoId}`}`,
    );
  });
  // No segment is -1. Given unlike alternatives, Postgres gathers the rows' places and reads each page once: twice as quick.
  return sql`SELECT bucket, repo_id, measure, key, part, count, amount, people FROM rollups
    WHERE (${join(ranges, " OR ")} OR segment_id = -1) AND ${hasKey(detail)}`;
}

/** Past this many, looking rows up one by one is slower than reading them all. */
const MAX_ROW_LOOK_UPS = 20_000;

/** As `fromRollups`, where few enough rows are wanted that each can be found by its whole key. */
function lookUpRollups(
  { segmentId }: Slice,
  names: Names,
  spans: Span[],
  { keys, repoIds }: Detail,
): Sql | undefined {
  if (!keys || !repoIds || MEASURES[names[0]].isCharted) return undefined;
  const buckets = spans.reduce(
    (sum, { fromMs, toMs, minutes = 1 }) => sum + (toMs - fromMs) / 60_000 / minutes,
    0,
  );
  if (buckets * keys.length * names.length > MAX_ROW_LOOK_UPS) return undefined;
  const starts = spans.map(
    ({ fromMs, toMs, minutes }) => sql`SELECT ${minutes}::int AS minutes,
    generate_series(${new Date(fromMs)}::timestamptz, ${new Date(toMs - 1)}, make_interval(mins => ${minutes})) AS bucket`,
  );
  return sql`SELECT found.* FROM (${join(starts, " UNION ALL ")}) s, unnest(${idArray(repoIds)}, ${keys}::text[]) w (repo_id, key), LATERAL (
    SELECT bucket, repo_id, measure, key, part, count, amount, people FROM rollups
    WHERE (segment_id, minutes, bucket, repo_id, key) = (${segmentId}, s.minutes, s.bucket, w.repo_id, w.key)
      AND measure IN (${join(names.map((name) => MEASURE_IDS[name]))}) OFFSET 0
  ) found`;
}

function fromEvents(slice: Slice, names: Names, { fromMs, toMs }: Span, detail: Detail): Sql {
  const counts = join(
    names.map((name) => sql`(${countsToward(name)} AND ${mayHaveKey(name, detail.keys)})`),
    " OR ",
  );
  const from = sql`${new Date(fromMs)}::timestamptz`;
  const bucket = MEASURES[names[0]].isCharted
    ? sql`greatest(date_bin('15 minutes', at, 'epoch'), ${from})`
    : from;
  const source = sql`SELECT * FROM events WHERE hour_of(at) >= hour_of(${from}) AND hour_of(at) < ${new Date(toMs)}
    AND ${inSlice({ ...slice, fromMs, toMs }, "at")} AND (${counts})`;
  return sql`
    SELECT bucket, repo_id, measure, key, part, count, amount, with_person('', person_id) AS people FROM (
      SELECT ${bucket} AS bucket, scope_id, measure, key, part, count(*)::int AS count, sum(amount) AS amount
      FROM (${countedRows(source, names)}) e WHERE ${hasKey(detail)} GROUP BY 1, 2, 3, 4, 5
    ) counted LEFT JOIN scopes ON scopes.id = scope_id`;
}

/**
 * A query for rows `(bucket, repo_id, measure, key, part, count, amount, people)` that sum to the slice's
 * figures. The measures must be all charted or all not.
 */
export function measured(slice: Slice, names: Names, detail: Detail = {}): Sql {
  const spans = listSpans(slice, names[0], detail);
  const rolledUp = spans.filter(({ minutes }) => minutes !== undefined);
  const queries = spans
    .filter((span) => !rolledUp.includes(span))
    .map((span) => fromEvents(slice, names, span, detail));
  if (rolledUp.length > 0)
    queries.push(
      lookUpRollups(slice, names, rolledUp, detail) ?? fromRollups(slice, names, rolledUp, detail),
    );
  const nameOf = names.map((name) => `WHEN ${MEASURE_IDS[name]} THEN '${name}'`).join(" ");
  return sql`SELECT bucket, repo_id, CASE measure ${raw(nameOf)} END COLLATE "C" AS measure, key, part, count, amount, people
    FROM (${queries.length > 0 ? join(queries, " UNION ALL ") : sql`SELECT * FROM rollups WHERE false`}) spans`;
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
