import * as v from "valibot";
import { EVENT_KINDS, OUTCOMES } from "@/core/events/schema";
import {
  contains,
  countEvents,
  countFound,
  countsEachEventOnce,
  latestEvents,
  listEntries,
  type Mark,
  MEASURE_NAMES,
  type Search,
  searchFor,
  toSlice,
} from "@/features/analytics";
import { NEXT_STEPS } from "@/features/blocked";
import { EVIDENCE_PARTS, isEvidence } from "@/features/rollout";
import { modelNameSql } from "@/features/usage";
import { join, raw, type Sql, sql } from "@/server/database";
import { Refusal } from "@/server/errors";
import { type List, MAX_CSV_ROWS, type Page, queryText } from "@/server/http";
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

/** No rollup can count what a search finds, so counting stops this far past the start of the page. */
const MAX_COUNTED = 10_000;

const where = (condition: Sql, ...marks: Mark[]): Search => ({ condition, marks });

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
    q !== undefined && where(contains(sql`concat_ws(' ', target, tool, detail)`, q), ["text", q]),
    kind !== undefined && where(sql`kind = ${kind}`, ["kind", kind]),
    tool !== undefined && where(sql`tool = ${tool}`, ["tool", tool]),
    server !== undefined &&
      where(sql`starts_with(tool, ${`mcp__${server}__`})`, ["text", `mcp__${server}__`]),
    evidence !== undefined && where(await isEvidence(repo ?? 0, key ?? "", evidence), ["rule", key ?? ""]),
    line !== undefined && where(sql`target = ${line}`, ["text", line]),
    model !== undefined &&
      where(sql`context_id IN (SELECT id FROM contexts WHERE ${raw(modelNameSql("model"))} = ${model})`, [
        "model",
        model,
      ]),
    next !== undefined &&
      where(sql`status = 'refused' AND id IN (SELECT event_id FROM next_steps WHERE step = ${next})`, [
        "status",
        "refused",
      ]),
    status !== undefined && where(sql`status = ${status}`, ["status", status]),
    session !== undefined &&
      where(sql`session_id IN (SELECT id FROM sessions WHERE key = ${session})`, ["session", session]),
  ].filter((search) => search !== false);
  const all = evidence ? narrowing : [searchFor(measure, key, part), ...narrowing];
  const search = where(
    join(
      all.map(({ condition }) => condition),
      " AND ",
    ),
    ...all.flatMap(({ marks }) => marks),
  );

  // Rollups outlive their events, but this list is of events.
  const kept = { ...slice, fromMs: Math.max(slice.fromMs, slice.horizonMs) };
  if (page.after) {
    const [at = "", id] = page.after.split(" ");
    const rest = where(
      sql`${search.condition} AND (at, id) < (${new Date(at)}, ${id}::uuid)`,
      ...search.marks,
    );
    return {
      rows: await readEventRows(latestEvents({ ...kept, toMs: Date.parse(at) + 1 }, rest, page)),
      total: 0,
    };
  }
  const isRolledUp = narrowing.length === 0 && countsEachEventOnce(measure, key);
  const max = page.offset + Math.max(query.format === "csv" ? MAX_CSV_ROWS : MAX_COUNTED, page.limit);
  const found = isRolledUp
    ? await countEvents(kept, measure, key, part)
    : await countFound(kept, search, max + 1);
  const limit = Math.min(page.limit, found - page.offset);
  const rows = limit > 0 ? await readEventRows(latestEvents(kept, search, { ...page, limit })) : [];
  return { rows, total: found, ...(!isRolledUp && found > max && { isTotalCut: true }) };
}

export const eventList = {
  name: "events",
  columns: EVENT_COLUMNS,
  querySchema: eventsQuerySchema,
  load: listEvents,
  cursorOf: ({ at, id }: EventRow) => `${at} ${id}`,
};
