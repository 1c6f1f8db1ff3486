import { db, type Sql, sql } from "@/server/database";
import type { Page } from "@/server/http";
import { inSlice, type Slice } from "./filters";
import { type Mark, mayHave } from "./marks";

export interface Search {
  /** On `events`. */
  condition: Sql;
  /** What every event that meets the condition has. The more are named, the fewer events are read. */
  marks: Mark[];
}

function matching(slice: Slice, { condition, marks }: Search): Sql {
  // OFFSET 0 and IS TRUE leave Postgres one plan: each hour's events, through the index of sessions.
  return sql`(
      SELECT hour, session_id AS session FROM session_hours
      WHERE hour >= hour_of(${new Date(slice.fromMs)}) AND hour < ${new Date(slice.toMs)} AND ${mayHave([...marks, ...slice.marks])}
      ORDER BY hour DESC OFFSET 0
    ) hours, LATERAL (
      SELECT * FROM events
      WHERE session_id = session AND hour_of(at) = hour AND at >= hour AND (${inSlice(slice, "at")} AND ${condition}) IS TRUE OFFSET 0
    ) events`;
}

/** A query for a page of the slice's events that a search finds, newest first. */
export function latestEvents(slice: Slice, search: Search, { limit, offset }: Page): Sql {
  return sql`SELECT events.* FROM ${matching(slice, search)} ORDER BY hour DESC, at DESC, id DESC LIMIT ${limit} OFFSET ${offset}`;
}

/** How many events a search finds. It stops counting at `max`. */
export async function countFound(slice: Slice, search: Search, max: number): Promise<number> {
  const [{ total }] = await db().$queryRaw<[{ total: number }]>`
    SELECT count(*)::int AS total FROM (SELECT FROM ${matching(slice, search)} LIMIT ${max}) found`;
  return total;
}
