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
  const hasScope =
    marks.length > 0 ? sql`EXISTS (SELECT FROM unnest(scope_ids) AS scope_id WHERE ${isInScope})` : sql`true`;
  const isFound =
    query.q === undefined
      ? sql`true`
      : sql`(starts_with(key, ${query.q}) OR id IN (
    SELECT sessions.id FROM sessions, unnest(scope_ids) AS scope JOIN scopes ON scopes.id = scope WHERE ${contains(sql`branch`, query.q)}))`;
  const [{ ids, total }] = await db().$queryRaw<[{ ids: number[]; total: number }]>`
    WITH listed AS (
      SELECT id, started_at FROM sessions
      WHERE started_at < ${new Date(toMs)} AND last_at >= ${new Date(fromMs)} AND ${hasScope} AND ${isFound}
        AND NOT starts_with(key, ${PAUSE_SESSION_PREFIX})
    )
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
