import { withFacts, type WithPackedFacts } from "@/core/events/pack-facts";
import type { PolicyRule } from "@/core/policy";
import { inSlice, measured, type Slice } from "@/features/analytics";
import { db, queryMany, sql } from "@/server/database";
import type { StoredCall } from "./gaps";
import { isNarrow, isOnDays, mayConcern } from "./terms";

const HOUR_MS = 3600_000;

/** Calls that one query covers, so that others get their turn at the embedded database's one connection. */
const PAGE_CALLS = { narrowed: 50_000, whole: 10_000 };

/** How long after its start a call's outcome is looked for. A prompt can wait over a weekend. */
const MAX_WAIT_MS = 7 * 24 * HOUR_MS;

export interface Page {
  /** The starts of the hours that hold calls, oldest first. */
  hours: number[];
  calls: number;
}

/** Calls that were stored alike. */
export interface CallGroup extends StoredCall {
  calls: [atMs: number, session: number, person: number, hasSucceeded: boolean][];
}

/** Cuts a slice into runs of hours with about as many calls each. */
export async function planPages(slice: Slice, rule: PolicyRule): Promise<Page[]> {
  const maxCalls = isNarrow(rule) ? PAGE_CALLS.narrowed : PAGE_CALLS.whole;
  const hours = await db().$queryRaw<{ hour: number; calls: number }[]>`
    SELECT floor(date_part('epoch', bucket) / 3600) * 3600000 AS hour, sum(count)::int AS calls
    FROM (${measured(slice, ["calls"], { byQuarter: true })}) m GROUP BY 1 ORDER BY 1`;
  const pages: Page[] = [];
  for (const { hour, calls } of hours) {
    const last = pages.at(-1);
    if (last && last.calls + calls <= maxCalls) {
      last.hours.push(hour);
      last.calls += calls;
    } else pages.push({ hours: [hour], calls });
  }
  return pages;
}

/** The calls of a page that the rule could match. */
export async function readPage(
  slice: Slice,
  { hours }: Page,
  repoKey: string,
  rule: PolicyRule,
): Promise<CallGroup[]> {
  const fromMs = Math.max(slice.fromMs, hours[0] ?? 0);
  const toMs = Math.min(slice.toMs, (hours.at(-1) ?? 0) + HOUR_MS);
  const groups = await queryMany<WithPackedFacts<CallGroup>>(sql`
    WITH candidates AS MATERIALIZED (
      SELECT at, session_id, scope_id, call_id, tool, target, facts FROM events
      WHERE ${inSlice({ ...slice, fromMs, toMs, isInScope: sql`true` }, "at")}
        AND ${isOnDays(repoKey, hours)} AND ${mayConcern(rule)}
    )
    SELECT tool, target, facts, folder, json_agg(json_build_array(
      round(date_part('epoch', at) * 1000), session_id, person_id,
      coalesce(call_id IN (
        SELECT call_id FROM events WHERE status = 'ok' AND session_id = ANY (ARRAY(SELECT DISTINCT session_id FROM candidates))
          AND at >= ${new Date(fromMs - HOUR_MS)} AND at < ${new Date(toMs + MAX_WAIT_MS)}
      ), false)
    )) AS calls
    FROM candidates c JOIN scopes ON scopes.id = scope_id
    WHERE ${inSlice(slice, "at")} GROUP BY 1, 2, 3, 4`);
  return groups.map(withFacts);
}
