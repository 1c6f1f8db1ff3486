import { unpackFacts } from "@/core/events/pack-facts";
import { type HookEvent, type Run, TOKEN_KINDS } from "@/core/events/schema";
import { idArray, sql, type Statements } from "@/server/database";
import type { EventColumns, PlacedEvent } from "./event-row";

type Stored = Omit<EventColumns, "at" | "extra"> &
  Pick<PlacedEvent, "at" | "session" | "repo" | "repoId" | "folder" | "branch"> & {
    context: Pick<HookEvent, "agent" | "agentVersion" | "permissionMode" | "model" | "policyHash">;
    extra?: NonNullable<EventColumns["extra"]>;
  };

/** The events of these sessions, oldest first, in the form that a recorder sends. Stored again, they give the same rows. */
export async function readSessionEvents(client: Statements, sessionIds: number[]): Promise<PlacedEvent[]> {
  const [{ rows }] = await client.$queryRaw<[{ rows: string }]>(sql`
    SELECT coalesce(json_agg(jsonb_strip_nulls(to_jsonb(e) - 'terms' || jsonb_build_object(
      'at', round(date_part('epoch', at) * 1000), 'session', sessions.key, 'repoId', repos.id,
      'repo', jsonb_build_object('key', repos.key, 'name', repos.name), 'folder', folder, 'branch', nullif(branch, ''),
      'context', jsonb_build_object('agent', agent, 'agentVersion', agent_version, 'permissionMode', permission_mode,
        'model', model, 'policyHash', policy_hash)
    )) ORDER BY at, e.id), '[]')::text AS rows
    FROM events e JOIN sessions ON sessions.id = session_id JOIN contexts ON contexts.id = context_id
    JOIN scopes ON scopes.id = scope_id JOIN repos ON repos.id = repo_id
    WHERE session_id = ANY (${idArray(sessionIds)})`);
  return (JSON.parse(rows) as Stored[]).map(toEvent);
}

function toEvent(row: Stored): PlacedEvent {
  const { at, kind, detail, session, repo, repoId, folder, branch, tool, target, status, tokens } = row;
  const { turn = row.turn, subagent, problems, checks, rewrites, gate, ...ending } = row.extra ?? {};
  const runOf = (family: string): Run =>
    checks?.find((run) => run.family === family) ?? {
      family,
      result: row.failed_families?.includes(family) ? "failed" : undefined,
    };
  return {
    id: row.id.replaceAll("-", ""),
    at,
    kind,
    detail,
    session,
    turn,
    subagent,
    repo,
    repoId,
    tokenId: row.token_id,
    folder,
    branch,
    ...row.context,
    call:
      tool === undefined
        ? undefined
        : {
            id: row.call_id,
            tool,
            target,
            facts: unpackFacts(row.facts ?? null, target ?? null),
            runs: row.families?.map(runOf),
            matches: row.rules?.map((rule, index) => ({
              rule,
              stage: row.stages?.[index] ?? "log",
              rewrite: rewrites?.find((each) => each.rule === rule)?.change,
            })),
          },
    outcome: status && {
      status,
      durationMs: row.duration_ms,
      refusedBy: row.refused_by,
      rule: row.refused_rule,
      editedPaths: row.edited_paths,
      ...ending,
    },
    gate: gate && { ...gate, ...ending, durationMs: row.duration_ms ?? 0, runs: checks },
    tokens:
      tokens &&
      (Object.fromEntries(TOKEN_KINDS.map((name, index) => [name, tokens[index]])) as HookEvent["tokens"]),
    isImported: row.is_imported || undefined,
    isRetimed: row.is_retimed,
    problems,
  };
}
