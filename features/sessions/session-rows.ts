import { countsToward } from "@/features/analytics";
import { type Spend, sumSessionSpend } from "@/features/usage";
import { db } from "@/server/database";

/** A session that dies says nothing, so silence for this long counts as its end. */
const IDLE_MS = 10 * 60_000;

export interface SessionRow extends Spend {
  id: number;
  /** Claude Code's id for it. */
  session: string;
  /** Null where names are hidden. */
  personId: number | null;
  person: string;
  repoId: number;
  repo: string;
  branch: string | null;
  startedAt: string;
  lastAt: string;
  durationMs: number;
  isActive: boolean;
  turns: number;
  calls: number;
  failures: number;
  blocked: number;
}

type Stored = Omit<SessionRow, keyof Spend | "startedAt" | "lastAt" | "durationMs" | "isActive"> & {
  startedAt: Date;
  lastAt: Date;
  hasEnded: boolean;
};

/** Figures are counted from the events, so ask for a page of sessions at a time. Newest first. */
export async function readSessionRows(ids: number[]): Promise<SessionRow[]> {
  const [sessions, spendOf] = await Promise.all([
    db().$queryRaw<Stored[]>`
      SELECT s.id, s.key AS session, s.person_id AS "personId", people.name AS person, repos.id AS "repoId", repos.name AS repo,
        nullif(branch, '') AS branch, started_at AS "startedAt", last_at AS "lastAt", turns, calls, failures, blocked,
        coalesce(ended_at >= coalesce(resumed_at, ended_at), false) AS "hasEnded"
      FROM (
        SELECT session_id, (array_agg(scope_id ORDER BY at DESC))[1] AS scope_id,
          (count(*) FILTER (WHERE kind = 'prompt'))::int AS turns,
          (count(*) FILTER (WHERE ${countsToward("calls")}))::int AS calls,
          (count(*) FILTER (WHERE ${countsToward("failures")}))::int AS failures,
          (count(*) FILTER (WHERE ${countsToward("blocked")}))::int AS blocked,
          max(at) FILTER (WHERE kind = 'session-end') AS ended_at,
          max(at) FILTER (WHERE kind IN ('session-start', 'prompt')) AS resumed_at
        FROM events WHERE session_id = ANY (${ids}::int[]) GROUP BY session_id
      ) counted
      JOIN sessions s ON s.id = session_id AND s.id = ANY (${ids}::int[]) JOIN people ON people.id = s.person_id
      JOIN scopes ON scopes.id = scope_id JOIN repos ON repos.id = repo_id
      ORDER BY started_at DESC, s.id DESC`,
    sumSessionSpend(ids),
  ]);
  return sessions.map(({ startedAt, lastAt, hasEnded, ...session }) => ({
    ...session,
    startedAt: startedAt.toISOString(),
    lastAt: lastAt.toISOString(),
    durationMs: lastAt.getTime() - startedAt.getTime(),
    isActive: !hasEnded && Date.now() - lastAt.getTime() < IDLE_MS,
    ...spendOf(session.id),
  }));
}
