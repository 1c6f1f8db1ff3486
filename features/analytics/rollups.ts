import { join, raw, type Sql, sql } from "@/server/database";
import { inSlice, type Slice } from "./filters";
import type { MeasureName } from "./measure-names";
import { countedRows } from "./measures";

/** Every time zone's midnight falls on a quarter hour, so days can be summed for any viewer. */
const QUARTER = 15;
const DAY = 24 * 60;

/** A statement that adds the events in `source` to the rollups. */
export function addToRollups(source: Sql): Sql {
  // The order is what keeps two batches from deadlocking on each other's rows.
  return sql`
    INSERT INTO rollups (measure, is_team, minutes, bucket, scope_id, key, part, count, amount)
    SELECT measure, is_team, minutes, date_bin(minutes * interval '1 minute', quarter, 'epoch'),
      CASE WHEN is_team THEN 0 ELSE scope_id END, key, part, sum(count), sum(amount)
    FROM (
      SELECT measure, date_bin('15 minutes', at, 'epoch') AS quarter, scope_id, key, part, count(*), sum(amount) AS amount
      FROM (${countedRows(source)}) counted GROUP BY 1, 2, 3, 4, 5
    ) finest, (VALUES (false), (true)) scopes (is_team), ${raw(`(VALUES (${QUARTER}), (${DAY}))`)} grains (minutes)
    GROUP BY 1, 2, 3, 4, 5, 6, 7 ORDER BY 1, 2, 3, 4, 5, 6, 7
    ON CONFLICT (measure, is_team, minutes, bucket, scope_id, key, part)
    DO UPDATE SET count = rollups.count + excluded.count, amount = rollups.amount + excluded.amount`;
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

/**
 * A query for rows `(bucket, measure, key, part, count, amount)` that sum to the slice's figures.
 * `byQuarter` keeps buckets to a quarter hour, for cutting into a viewer's days.
 */
export function measured(slice: Slice, names: MeasureName[], { byQuarter = false } = {}): Sql {
  const spans = cover(slice.fromMs, slice.toMs, byQuarter ? [QUARTER] : [DAY, QUARTER]);
  const queries = spans.map(({ minutes, ...range }) => {
    const span = { ...slice, ...range };
    if (minutes === undefined) {
      return sql`SELECT at AS bucket, measure COLLATE "C", key COLLATE "C", part COLLATE "C", 1 AS count, amount
        FROM (${countedRows(sql`(SELECT * FROM events WHERE ${inSlice(span, "at")})`, names)}) counted`;
    }
    return sql`SELECT bucket, measure, key, part, count, amount FROM rollups
      WHERE measure IN (${join(names)}) AND is_team = ${!slice.scopeIds} AND minutes = ${minutes}
        AND ${inSlice(span, "bucket")}`;
  });
  return join(queries, " UNION ALL ");
}
