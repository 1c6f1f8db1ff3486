import * as v from "valibot";
import { PAUSE_SESSION_PREFIX, TOKEN_KINDS } from "@/core/events/schema";
import { contains, listEntries, toSlice } from "@/features/analytics";
import { db, sql } from "@/server/database";
import type { List, Page } from "@/server/http";
import { readSessionRows, type SessionRow } from "./session-rows";

const querySchema = v.object(listEntries);

/** The sessions that overlap the range. Their figures cover the whole session. */
async function listSessions(query: v.InferOutput<typeof querySchema>, page: Page): Promise<List<SessionRow>> {
  const { fromMs, toMs, isInScope, marks } = await toSlice(query);
  const isFound =
    query.q === undefined
      ? sql`true`
      : sql`(starts_with(key, ${query.q}) OR id IN (
    SELECT sessions.id FROM sessions, unnest(scope_ids) AS scope JOIN scopes ON scopes.id = scope WHERE ${contains(sql`branch`, query.q)}))`;
  const overlapping = sql`sessions WHERE started_at < ${new Date(toMs)} AND last_at >= ${new Date(fromMs)} AND ${isFound}
    AND person_id = coalesce(${query.person ?? null}::int, person_id) AND NOT starts_with(key, ${PAUSE_SESSION_PREFIX})`;
  const listed =
    marks.length > 0
      ? sql`SELECT DISTINCT id, started_at FROM (SELECT id, started_at, unnest(scope_ids) AS scope_id FROM ${overlapping}) s WHERE ${isInScope}`
      : sql`SELECT id, started_at FROM ${overlapping}`;
  const [{ ids, total }] = await db().$queryRaw<[{ ids: number[]; total: number }]>`
    WITH listed AS (${listed})
    SELECT (SELECT count(*)::int FROM listed) AS total,
      ARRAY(SELECT id FROM listed ORDER BY started_at DESC, id DESC LIMIT ${page.limit} OFFSET ${page.offset}) AS ids`;
  return { rows: await readSessionRows(ids), total };
}

export const sessionList = {
  name: "sessions",
  columns: [
    "session",
    "startedAt",
    "lastAt",
    "person",
    "repo",
    "branch",
    "turns",
    "calls",
    "failures",
    "blocked",
    ...TOKEN_KINDS,
    "costUsd",
    "unpricedTokens",
  ] satisfies (keyof SessionRow)[],
  querySchema,
  load: listSessions,
};
