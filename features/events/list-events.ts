import * as v from "valibot";
import { EVENT_KINDS } from "@/core/events/schema";
import {
  contains,
  countsEachEventOnce,
  countsToward,
  inSlice,
  listEntries,
  MEASURE_NAMES,
  measured,
  toSlice,
} from "@/features/analytics";
import { db, join, sql } from "@/server/database";
import { type List, type Page, queryText } from "@/server/http";
import { type EventRow, readEventRows } from "./event-rows";

export const EVENT_COLUMNS = [
  "id",
  "at",
  "kind",
  "detail",
  "repo",
  "person",
  "session",
  "folder",
  "branch",
  "tool",
  "target",
  "status",
  "durationMs",
  "rules",
  "stages",
  "refusedBy",
  "permissionMode",
  "model",
] satisfies (keyof EventRow)[];

export const eventsQuerySchema = v.object({
  ...listEntries,
  /** With `key` and `part`: the events behind one of the views' numbers. */
  measure: v.optional(v.picklist(MEASURE_NAMES), "events"),
  key: v.optional(queryText),
  part: v.optional(queryText),
  kind: v.optional(v.picklist(EVENT_KINDS)),
  tool: v.optional(queryText),
  session: v.optional(queryText),
});

export async function listEvents(
  query: v.InferOutput<typeof eventsQuerySchema>,
  page: Page,
): Promise<List<EventRow>> {
  const { measure, key, part, q, kind, tool, session } = query;
  const slice = toSlice(query);
  const narrowing = [
    q !== undefined && contains(sql`concat_ws(' ', target, tool, detail)`, q),
    kind !== undefined && sql`kind = ${kind}`,
    tool !== undefined && sql`tool = ${tool}`,
    session !== undefined && sql`session_id IN (SELECT id FROM sessions WHERE key = ${session})`,
  ].filter((condition) => condition !== false);
  const where = join([inSlice(slice, "at"), countsToward(measure, key, part), ...narrowing], " AND ");

  const count =
    narrowing.length === 0 && countsEachEventOnce(measure, key)
      ? sql`SELECT coalesce(sum(count), 0)::int AS total FROM (${measured(slice, [measure])}) m
          WHERE key = coalesce(${key ?? null}, key) AND part = coalesce(${part ?? null}, part)`
      : sql`SELECT count(*)::int AS total FROM events WHERE ${where}`;
  const [[{ total }], rows] = await Promise.all([
    db().$queryRaw<[{ total: number }]>(count),
    readEventRows(
      sql`SELECT * FROM events WHERE ${where} ORDER BY at DESC, id DESC LIMIT ${page.limit} OFFSET ${page.offset}`,
    ),
  ]);
  return { rows, total };
}
