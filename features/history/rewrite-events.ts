import type { HookEvent } from "@/core/events/schema";
import { lockHistory } from "@/features/analytics";
import { IS_PAST_RETENTION } from "@/features/files";
import { insertEvents, layOut, readSessionEvents } from "@/features/ingest";
import { db, idArray, inPipeline, raw, type Sql, sql } from "@/server/database";
import { emptySessions, listSessionPages } from "./session-pages";

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** A condition: some column of a table's row holds the text, plainly or within JSON. */
export function holds(table: string, text: string): Sql {
  const row = raw(`to_jsonb(${table})::text`);
  return sql`(strpos(${row}, ${inJson(text)}) > 0 OR strpos(${row}, ${inJson(inJson(text))}) > 0)`;
}

async function* findSessions(text: string): AsyncGenerator<{ personId: number; id: number }> {
  for (const { id: personId } of await db().person.findMany({ select: { id: true } })) {
    for await (const page of listSessionPages(personId)) {
      const found = await db().$queryRaw<{ id: number }[]>`
        SELECT DISTINCT session_id AS id FROM events WHERE session_id = ANY (${idArray(page)}) AND (
          ${holds("events", text)}
          OR context_id IN (SELECT id FROM contexts WHERE ${holds("contexts", text)})
          OR scope_id IN (SELECT id FROM scopes WHERE person_id = ${personId} AND ${holds("scopes", text)})
          OR session_id IN (SELECT id FROM sessions WHERE id = ANY (${idArray(page)}) AND strpos(key, ${text}) > 0))`;
      for (const { id } of found) yield { personId, id };
    }
  }
}

function countChanges(before: HookEvent[], after: HookEvent[]): number {
  return after.filter((event, index) => JSON.stringify(event) !== JSON.stringify(before[index])).length;
}

/** How many events `rewriteEvents` would change. */
export async function countRewrites(text: string, rewrite: (event: HookEvent) => HookEvent): Promise<number> {
  let changed = 0;
  for await (const { id } of findSessions(text)) {
    const events = await readSessionEvents(db(), [id]);
    changed += countChanges(events, events.map(rewrite));
  }
  return changed;
}

/**
 * Stores afresh, as `rewrite` gives them, the sessions in which `text` occurs, and then deletes what still holds it
 * and has no events behind it. `rewrite` must keep an event's id and time, and cannot change its repository or
 * session. Returns how many events it changed.
 */
export async function rewriteEvents(text: string, rewrite: (event: HookEvent) => HookEvent): Promise<number> {
  let changed = 0;
  for await (const { personId, id } of findSessions(text))
    changed += await rewriteSession(personId, id, rewrite);
  await db().$transaction(async (transaction) => {
    await lockHistory(transaction);
    const isIn = (columns: string) => sql`strpos(concat_ws(E'\n', ${raw(columns)}), ${text}) > 0`;
    await transaction.$executeRaw`
      WITH scopes AS (DELETE FROM scopes WHERE ${isIn("folder, branch")} AND NOT EXISTS (SELECT FROM events WHERE scope_id = scopes.id)),
        contexts AS (
          DELETE FROM contexts WHERE ${isIn("agent, agent_version, permission_mode, model")}
            AND NOT EXISTS (SELECT FROM events WHERE context_id = contexts.id)
        ),
        episodes AS (DELETE FROM episodes WHERE ${isIn("path, family")} AND ${raw(IS_PAST_RETENTION)}),
        segments AS (DELETE FROM segments WHERE ${isIn("folder, branch")} RETURNING id)
      DELETE FROM rollups
      WHERE segment_id IN (SELECT id FROM segments) OR (${isIn("key, part")} AND bucket < (SELECT max(at) FROM horizons))`;
  });
  return changed;
}

function rewriteSession(
  personId: number,
  sessionId: number,
  rewrite: (event: HookEvent) => HookEvent,
): Promise<number> {
  return inPipeline(async (transaction) => {
    await lockHistory(transaction, personId);
    const before = await readSessionEvents(transaction, [sessionId]);
    const after = before.map((event) => ({
      ...event,
      ...rewrite(event),
      repo: event.repo,
      session: event.session,
    }));
    const changed = countChanges(before, after);
    if (changed === 0) return 0;
    // The session keeps its id, by which a deletion, an export or another scrub may already have listed it.
    await insertEvents(transaction, await layOut(personId, after), () =>
      emptySessions(transaction, personId, [sessionId]),
    );
    return changed;
  });
}
