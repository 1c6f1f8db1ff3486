import * as v from "valibot";
import { isDayOrInstant, isTimeZone, resolveRange, type TimeRange } from "@/core/time-range";
import { db, idArray, join, raw, type Sql, sql } from "@/server/database";
import { Refusal } from "@/server/errors";
import { idText, integerText, pagingSchema, queryText } from "@/server/http";
import type { Mark, MarkField } from "./marks";

const bound = v.pipe(
  v.string(),
  v.check(isDayOrInstant, "Expected a day such as 2027-01-25, or an instant such as 2027-01-25T04:08:00Z"),
);

const filterEntries = {
  from: v.optional(bound),
  to: v.optional(bound),
  days: v.optional(integerText(1, 3660)),
  tz: v.optional(v.pipe(queryText, v.check(isTimeZone, "Expected a time zone such as Europe/Berlin")), "UTC"),
  repo: v.optional(idText),
  person: v.optional(idText),
  /** "." is the repository's root. */
  folder: v.optional(queryText),
  branch: v.optional(queryText),
};

export const filtersSchema = v.object(filterEntries);

export const listEntries = { ...filterEntries, ...pagingSchema.entries, q: v.optional(queryText) };

export type Filters = v.InferOutput<typeof filtersSchema>;

/** Past this many scopes, Postgres takes longer to plan with a list of them than to look them up. */
const MAX_LISTED_SCOPES = 2000;

/** The part of history that a view looks at. */
export interface Slice extends TimeRange {
  repoId: number | undefined;
  /** The rollups that match its other filters, if those have any. */
  segmentId: number | undefined;
  /** The same for rollups by quarter hour, of which a filter within a repository has its own. */
  quarterSegmentId: number | undefined;
  /** A condition on `scope_id`. */
  isInScope: Sql;
  /** What all of its events have. */
  marks: Mark[];
  /** Events from before this were dropped. */
  horizonMs: number;
  /** No event is from this instant or after. */
  endMs: number;
}

interface Found {
  segmentId: number | null;
  repoSegmentId: number | null;
  ids: number[] | null;
  horizon: Date | null;
  end: Date;
}

export async function toSlice(filters: Filters): Promise<Slice> {
  const range = resolveRange(filters, Date.now());
  if (range.fromMs >= range.toMs)
    throw new Refusal(400, "The range ends before it starts: check `from` and `to`.");
  const { repo, person, branch } = filters;
  const folder = filters.folder === "." ? "" : filters.folder;
  const given = Object.entries({ repo, person, folder, branch }).filter(([, value]) => value !== undefined);
  const tests = given.map(
    ([name, value]) => sql`${raw(typeof value === "number" ? `${name}_id` : name)} = ${value}`,
  );
  const scopes = sql`SELECT id FROM scopes WHERE ${tests.length > 0 ? join(tests, " AND ") : sql`true`}`;
  const segment = (repoId: number | undefined) => sql`(SELECT id FROM segments
    WHERE (person_id, folder, branch, repo_id) IS NOT DISTINCT FROM (${person ?? null}::int, ${folder ?? null}::text, ${branch ?? null}::text, ${repoId ?? null}::int))`;
  const [{ segmentId, repoSegmentId, ids, horizon, end }] = await db().$queryRaw<[Found]>`
    SELECT *, (SELECT max(at) FROM horizons) AS horizon, greatest(now(), (SELECT max(hour) + '1 hour' FROM session_hours)) AS end,
      CASE WHEN "repoSegmentId" IS NULL AND "segmentId" IS DISTINCT FROM 0 THEN to_json(ARRAY(${scopes} LIMIT ${MAX_LISTED_SCOPES})) END AS ids
    FROM (SELECT ${segment(undefined)} AS "segmentId", ${segment(repo)} AS "repoSegmentId" OFFSET 0) own`;
  const horizonMs = horizon?.getTime() ?? -Infinity;
  // A few scopes are best found by their index. For many, IS TRUE has Postgres narrow by time and look each row up.
  const isInScope =
    ids && ids.length < MAX_LISTED_SCOPES
      ? sql`scope_id = ANY (${idArray(ids)})`
      : sql`(scope_id IN (${scopes})) IS TRUE`;
  return {
    ...range,
    repoId: repo,
    segmentId: segmentId ?? undefined,
    quarterSegmentId: segmentId === 0 ? 0 : (repoSegmentId ?? undefined),
    isInScope: given.length > 0 ? isInScope : sql`true`,
    marks: given.map(([name, value]) => [name as MarkField, String(value)]),
    horizonMs,
    endMs: end.getTime(),
  };
}

/** All that is stored, of one repository or of all. */
export function allTime(repo: number | undefined): Promise<Slice> {
  return toSlice({ repo, tz: "UTC", from: "2000-01-01", to: "2999-01-01" });
}

/** The same stretch of the period before. Today is only partly over, so its counterpart is cut as short. */
export function sliceBefore(slice: Slice): Slice {
  const lengthMs = slice.toMs - slice.fromMs;
  const earlier = (ms: number) => Math.max(Date.UTC(1900, 0), ms - lengthMs);
  return { ...slice, fromMs: earlier(slice.fromMs), toMs: earlier(Math.min(slice.toMs, Date.now())) };
}

/** A condition on any table with a `scope_id` and the given time column. */
export function inSlice(slice: Slice, timeColumn: "at" | "broke_at"): Sql {
  const column = raw(timeColumn);
  return sql`${column} >= ${new Date(knownFromMs(slice))} AND ${column} < ${new Date(slice.toMs)} AND ${slice.isInScope}`;
}

/** Only the team's and its repositories' totals outlive their events. */
export function knownFromMs({ fromMs, segmentId, horizonMs }: Slice): number {
  return segmentId === 0 ? fromMs : Math.max(fromMs, horizonMs);
}

/** A case-insensitive test for plain text, in which `%` and `_` are no wildcards. */
export function contains(column: Sql, text: string | undefined): Sql {
  if (text === undefined) return sql`true`;
  // Folding only ASCII's case is several times quicker.
  const collation = raw(/^[\0-\x7f]*$/.test(text) ? '"C"' : '"default"');
  return sql`(${column}) COLLATE ${collation} ILIKE ${`%${text.replace(/[\\%_]/g, "\\$&")}%`}`;
}
