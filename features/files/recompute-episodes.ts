import { findSessionEpisodes, type StepRow } from "@/core/episodes";
import { EDIT_TOOLS, type HookEvent } from "@/core/events/schema";
import { groupBy } from "@/core/group-by";
import { idArray, prepared, raw, replaceRows, sql, type Statements } from "@/server/database";

/** More sessions than this at once are a fleet, such as CI's, and share no checkout. Each is judged alone. */
const MAX_PARALLEL = 16;

/** A condition on `episodes`: its events are dropped, so it cannot be worked out again and stays as it is. */
export const IS_PAST_RETENTION = "(broke_at < (SELECT coalesce(max(at), '-infinity') FROM horizons))";

export function canChangeEpisodes({ call, outcome, gate }: HookEvent): boolean {
  if (gate) return (gate.runs ?? []).some((run) => run.check);
  if (!call || !outcome) return false;
  if (outcome.editedPaths || outcome.treeChanges) return true;
  return EDIT_TOOLS.some((tool) => tool === call.tool) || (call.runs ?? []).some((run) => run.check);
}

/**
 * Works out afresh the episodes of these sessions, and of those that ran beside them, so that the order in
 * which events arrived cannot matter. The caller holds the lock on their person's history.
 */
export async function recomputeEpisodes(transaction: Statements, changedIds: number[]): Promise<void> {
  if (changedIds.length === 0) return;
  const beside = await findAffected(transaction, changedIds);
  const isAffected = sql`session_id = ANY (${idArray([...beside.keys()])})`;
  const [rows, kept] = await Promise.all([
    loadSteps(transaction, [...new Set([...beside.values()].flat())]),
    transaction.$queryRaw<{ id: number; ordinal: number; family: string; fixedAt: Date | null }[]>(prepared`
      SELECT session_id AS id, ordinal, family, fixed_at AS "fixedAt" FROM episodes WHERE ${isAffected} AND ${raw(IS_PAST_RETENTION)}`),
  ]);
  const keptOf = groupBy(kept, ({ id }) => id);
  const rowsOf = groupBy(rows, ({ sessionId }) => sessionId);
  const episodes = [...beside].flatMap(([sessionId, ids]) => {
    if (!rowsOf.get(sessionId)?.some(({ checks }) => checks?.some(({ result }) => result === "failed")))
      return [];
    const steps = ids.flatMap((id) => rowsOf.get(id) ?? []);
    const older = keptOf.get(sessionId) ?? [];
    const firstOrdinal = Math.max(-1, ...older.map(({ ordinal }) => ordinal)) + 1;
    // The later failures of a break that is kept would look like one of their own.
    const found = findSessionEpisodes(sessionId, steps).filter(
      ({ broke }) =>
        !older.some(({ family, fixedAt }) => family === broke.check.family && fixedAt && fixedAt >= broke.at),
    );
    return found.map(({ edit, blame, broke, failures, fix }, index) => ({
      session_id: sessionId,
      ordinal: firstOrdinal + index,
      scope_id: (edit ?? broke).scopeId,
      repo_id: (edit ?? broke).repoId,
      path: edit?.path,
      blame,
      family: broke.check.family,
      edit_id: edit?.id,
      check_id: broke.id,
      fix_id: fix?.id,
      failures,
      broke_at: broke.at,
      fixed_at: fix?.at,
    }));
  });
  await replaceRows(transaction, "episodes", sql`${isAffected} AND NOT ${raw(IS_PAST_RETENTION)}`, episodes);
}

/** The sessions whose episodes may have changed, each with the sessions whose steps they depend on. */
async function findAffected(transaction: Statements, changedIds: number[]): Promise<Map<number, number[]>> {
  const affected = await findParallel(transaction, changedIds);
  const changed = new Set(changedIds);
  const further = [...new Set([...affected.values()].flat())].filter((id) => !changed.has(id));
  for (const [id, ids] of further.length > 0 ? await findParallel(transaction, further) : []) {
    const wasAlone = ids.filter((other) => !changed.has(other)).length > MAX_PARALLEL;
    if (!wasAlone) affected.set(id, ids);
  }
  return new Map([...affected].map(([id, ids]) => [id, ids.length > MAX_PARALLEL ? [id] : ids]));
}

/**
 * For each session, itself and the same person's sessions that overlap it in time, on a branch that it used. The CI
 * agent's sessions stand alone: its jobs share a token but no checkout.
 */
async function findParallel(transaction: Statements, sessionIds: number[]): Promise<Map<number, number[]>> {
  const rows = await transaction.$queryRaw<{ id: number; ids: number[] }[]>(prepared`
    WITH own AS MATERIALIZED (
      SELECT id, person_id, started_at, last_at, ARRAY(
        SELECT b.id FROM scopes a, LATERAL (
          SELECT id FROM scopes WHERE (person_id, repo_id, branch) = (a.person_id, a.repo_id, a.branch) OFFSET 0
        ) b WHERE a.id = ANY (scope_ids)
      ) AS scope_ids, (SELECT is_person FROM people WHERE id = person_id) FROM sessions WHERE id = ANY (${idArray(sessionIds)})
    )
    SELECT id, CASE WHEN is_person THEN ARRAY(
      SELECT id FROM sessions WHERE person_id = own.person_id AND last_at >= own.started_at
        AND (started_at <= own.last_at) IS TRUE AND scope_ids && own.scope_ids
    ) ELSE ARRAY[id] END AS ids FROM own`);
  return new Map(rows.map(({ id, ids }) => [id, ids]));
}

function loadSteps(transaction: Statements, sessionIds: number[]): Promise<StepRow[]> {
  // `OFFSET 0` keeps Postgres from reading every scope there is.
  return transaction.$queryRaw<StepRow[]>(prepared`
    SELECT events.id, at, session_id AS "sessionId", scope_id AS "scopeId", repo_id AS "repoId", branch,
      token_id AS "tokenId", extra ? 'subagent' AS "isSubagent", edited_paths AS "editedPaths",
      extra -> 'isNewFile' AS "isNewFile", extra -> 'treeChanges' AS "treeChanges",
      extra -> 'checks' AS checks, extra -> 'namedPaths' AS "namedPaths"
    FROM events, LATERAL (SELECT repo_id, branch FROM scopes WHERE id = scope_id OFFSET 0) scope
    WHERE session_id = ANY (${idArray(sessionIds)}) AND (edited_paths IS NOT NULL OR extra ? 'checks' OR extra ? 'treeChanges')`);
}
