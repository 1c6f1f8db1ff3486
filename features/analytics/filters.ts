import * as v from "valibot";
import { isDayOrInstant, isTimeZone, resolveRange, type TimeRange } from "@/core/time-range";
import { db, idArray, raw, type Sql, sql, type Transaction } from "@/server/database";
import { Refusal } from "@/server/errors";
import { idText, integerText, pagingSchema, queryText } from "@/server/http";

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

/** The part of history that a view looks at. */
export interface Slice extends TimeRange {
  /** The scopes that it covers, or undefined for all. As values and not a subquery, they let Postgres judge how many rows match. */
  scopeIds: number[] | undefined;
  /** Set where the scopes are exactly one repository's. */
  wholeRepoId: number | undefined;
}

export async function findScopeIds(
  client: Transaction,
  { repo, person, folder, branch }: Partial<Filters>,
): Promise<number[]> {
  const [{ ids }] = await client.$queryRaw<[{ ids: string }]>`
    SELECT coalesce(json_agg(id), '[]')::text AS ids FROM scopes
    WHERE repo_id = coalesce(${repo ?? null}::int, repo_id) AND person_id = coalesce(${person ?? null}::int, person_id)
      AND folder = coalesce(${folder === "." ? "" : (folder ?? null)}::text, folder) AND branch = coalesce(${branch ?? null}::text, branch)`;
  return JSON.parse(ids);
}

export async function toSlice(filters: Filters): Promise<Slice> {
  const range = resolveRange(filters, Date.now());
  if (range.fromMs >= range.toMs)
    throw new Refusal(400, "The range ends before it starts: check `from` and `to`.");
  const { repo, person, folder, branch } = filters;
  const isRepoOnly = [person, folder, branch].every((value) => value === undefined);
  if (isRepoOnly && repo === undefined) return { ...range, scopeIds: undefined, wholeRepoId: undefined };
  return {
    ...range,
    scopeIds: await findScopeIds(db(), filters),
    wholeRepoId: isRepoOnly ? repo : undefined,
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
export function inSlice({ fromMs, toMs, scopeIds }: Slice, timeColumn: "at" | "broke_at"): Sql {
  const column = raw(timeColumn);
  const inRange = sql`${column} >= ${new Date(fromMs)} AND ${column} < ${new Date(toMs)}`;
  return scopeIds ? sql`${inRange} AND scope_id = ANY (${idArray(scopeIds)})` : inRange;
}

/** A case-insensitive test for plain text, in which `%` and `_` are no wildcards. */
export function contains(column: Sql, text: string | undefined): Sql {
  return text === undefined ? sql`true` : sql`${column} ILIKE ${`%${text.replace(/[\\%_]/g, "\\$&")}%`}`;
}
