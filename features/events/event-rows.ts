import { unpackFacts } from "@/core/events/pack-facts";
import type { CallFacts, EventKind, GateRun, HookEvent, Outcome, Refuser } from "@/core/events/schema";
import type { Stage } from "@/core/policy/stage";
import type { NextStep } from "@/features/blocked";
import { db, type Sql } from "@/server/database";

export interface EventRow {
  id: string;
  at: string;
  kind: EventKind;
  detail: string | null;
  session: string;
  repoId: number;
  repo: string;
  /** Null where names are hidden. */
  personId: number | null;
  person: string;
  folder: string;
  branch: string | null;
  agent: string;
  agentVersion: string | null;
  permissionMode: string | null;
  model: string | null;
  policyHash: string | null;
  callId: string | null;
  tool: string | null;
  target: string | null;
  families: string[] | null;
  /** Matched rules, strictest first. `stages` runs beside it. */
  rules: string[] | null;
  stages: Stage[] | null;
  status: Outcome["status"] | null;
  refusedBy: Refuser | null;
  refusedRule: string | null;
  durationMs: number | null;
  editedPaths: string[] | null;
  /** In the order of `TOKEN_KINDS`. */
  tokens: number[] | null;
  isImported: boolean;
  /** The rules whose match of this call someone marked as wrong. */
  wrongRules: string[] | null;
  /** For a refused call: what the agent did next, and the call that shows it. */
  next: { step: NextStep; id: string | null } | null;
  extra: Pick<HookEvent, "turn" | "subagent" | "problems"> &
    Omit<Outcome, "status" | "durationMs" | "refusedBy" | "rule" | "editedPaths"> & {
      facts?: CallFacts;
      /** The rules that corrected the call, and how. */
      rewrites?: { rule: string; change: string }[];
      gate?: Pick<GateRun, "on" | "stage" | "result" | "path" | "findings" | "gaveUp">;
    };
}

type Stored = EventRow & { turn: string | null; facts: string | null };

/** Gives the rows of `events` that `selection` picks their names, newest first. */
export async function readEventRows(selection: Sql): Promise<EventRow[]> {
  const [{ rows }] = await db().$queryRaw<[{ rows: string }]>`
    SELECT coalesce(json_agg(named ORDER BY at DESC, id DESC), '[]')::text AS rows FROM (
      SELECT e.id, to_char(at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS at, kind, detail, sessions.key AS session,
        repos.id AS "repoId", repos.name AS repo, people.id AS "personId", people.name AS person,
        folder, nullif(branch, '') AS branch, agent, agent_version AS "agentVersion", permission_mode AS "permissionMode",
        model, policy_hash AS "policyHash", call_id AS "callId", tool, target, families, rules, stages, status,
        refused_by AS "refusedBy", refused_rule AS "refusedRule", duration_ms AS "durationMs",
        edited_paths AS "editedPaths", tokens, is_imported AS "isImported", extra, turn, facts,
        CASE WHEN rules IS NOT NULL THEN (SELECT array_agg(rule) FROM wrong_hits WHERE event_id = e.id) END AS "wrongRules",
        CASE status WHEN 'refused' THEN (SELECT json_build_object('step', step, 'id', next_id) FROM next_steps WHERE event_id = e.id) END AS next
      FROM (${selection}) e
      JOIN sessions ON sessions.id = e.session_id
      JOIN contexts ON contexts.id = e.context_id
      JOIN scopes ON scopes.id = e.scope_id
      JOIN repos ON repos.id = scopes.repo_id
      JOIN people ON people.id = scopes.person_id
    ) named`;
  return (JSON.parse(rows) as Stored[]).map(({ turn, facts, ...row }) => ({
    ...row,
    extra: { turn: turn ?? undefined, facts: unpackFacts(facts, row.target), ...row.extra },
  }));
}
