import * as v from "valibot";
import { EVENT_KINDS, OUTCOMES } from "@/core/events/schema";
import {
  contains,
  countsEachEventOnce,
  countsToward,
  inSlice,
  listEntries,
  MEASURE_NAMES,
  countEvents,
  latestEvents,
  toSlice,
} from "@/features/analytics";
import { NEXT_STEPS } from "@/features/blocked";
import { EVIDENCE_PARTS, isEvidence } from "@/features/rollout";
import { modelNameSql } from "@/features/usage";
import { db, join, raw, sql } from "@/server/database";
import { Refusal } from "@/server/errors";
import { type List, type Page, queryText } from "@/server/http";
import { type EventRow, readEventRows } from "./event-rows";

const EVENT_COLUMNS = [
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
  "isImported",
] satisfies (keyof EventRow)[];

const eventsQuerySchema = v.object({
  ...listEntries,
  /** With `key` and `part`: the events behind one of the views' numbers. */
  measure: v.optional(v.picklist(MEASURE_NAMES), "events"),
  key: v.optional(queryText),
  part: v.optional(queryText),
  kind: v.optional(v.picklist(EVENT_KINDS)),
  tool: v.optional(queryText),
  session: v.optional(queryText),
  /** An MCP server, for all of its tools. */
  server: v.optional(queryText),
  status: v.optional(v.picklist(OUTCOMES)),
  /** A call's whole command line or path. */
  line: v.optional(v.pipe(v.string(), v.excludes("\0"))),
  model: v.optional(queryText),
  next: v.optional(v.picklist(NEXT_STEPS)),
  /** With `repo`, and a rule as `key`: the hits behind that rule's evidence, however old they are. */
  evidence: v.optional(v.picklist(EVIDENCE_PARTS)),
});

async function listEvents(
  query: v.InferOutput<typeof eventsQuerySchema>,
  page: Page,
): Promise<List<EventRow>> {
  const { key, part, q, kind, tool, session, server, status, line, model, next, evidence, repo } = query;
  const measure = query.kind === "usage" ? "tokens" : query.measure;
  const slice = await toSlice(evidence ? { from: "2000-01-01", ...query } : query);
  if (evidence && (repo === undefined || key === undefined))
    throw new Refusal(400, "`evidence` needs `repo`, and a rule as `key`.");
  const narrowing = [
    q !== undefined && contains(sql`concat_ws(' ', target, tool, detail)`, q),
    kind !== undefined && sql`kind = ${kind}`,
    tool !== undefined && sql`tool = ${tool}`,
    server !== undefined && sql`starts_with(tool, ${`mcp__${server}__`})`,
    evidence !== undefined && (await isEvidence(repo ?? 0, key ?? "", evidence)),
    line !== undefined && sql`target = ${line}`,
    model !== undefined && sql`${raw(modelNameSql("model"))} = ${model}`,
    next !== undefined && sql`id IN (SELECT event_id FROM next_steps WHERE step = ${next})`,
    status !== undefined && sql`status = ${status}`,
    session !== undefined && sql`session_id IN (SELECT id FROM sessions WHERE key = ${session})`,
  ].filter((condition) => condition !== false);
  const where = join([evidence ? sql`true` : countsToward(measure, key, part), ...narrowing], " AND ");

  const total =
    narrowing.length === 0 && countsEachEventOnce(measure, key)
      ? await countEvents(slice, measure, key, part)
      : (
          await db().$queryRaw<
            [{ total: number }]
          >`SELECT count(*)::int AS total FROM events WHERE ${inSlice(slice, "at")} AND ${where}`
        )[0].total;
  const rows = total === 0 ? [] : await readEventRows(latestEvents(slice, where, total, page));
  return { rows, total };
}

export const eventList = {
  name: "events",
  columns: EVENT_COLUMNS,
  querySchema: eventsQuerySchema,
  load: listEvents,
  idOf: ({ id }: EventRow) => id,
};
