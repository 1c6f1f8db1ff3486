import type { HookEvent } from "@/core/events/schema";

const unlessEmpty = (items: string[] | undefined) => (items?.length ? items : undefined);

/** An event as a row of `events`. What views filter and count by has a column, and the rest goes in `extra`. */
export function toEventRow(event: HookEvent, ids: { session?: number; scope?: number; token?: number }) {
  const { call, turn, subagent, problems } = event;
  const { status, durationMs, refusedBy, rule, ...outcome } = event.outcome ?? {};
  const runs = [...new Map(call?.runs?.map((run) => [run.family, run])).values()];
  const matches = [...new Map(call?.matches?.map((match) => [match.rule, match])).values()];
  const checks = runs.filter((run) => run.check && run.result);
  return {
    at: new Date(event.at),
    id: event.id,
    session_id: ids.session,
    scope_id: ids.scope,
    token_id: ids.token,
    duration_ms: durationMs,
    kind: event.kind,
    detail: event.detail,
    agent: event.agent,
    agent_version: event.agentVersion,
    permission_mode: event.permissionMode,
    model: event.model,
    policy_hash: event.policyHash,
    call_id: call?.id,
    tool: call?.tool,
    target: call?.target,
    families: unlessEmpty(runs.map((run) => run.family)),
    failed_families: unlessEmpty(runs.filter((run) => run.result === "failed").map((run) => run.family)),
    rules: unlessEmpty(matches.map((match) => match.rule)),
    stages: unlessEmpty(matches.map((match) => match.stage)),
    status,
    refused_by: refusedBy,
    refused_rule: rule,
    extra: {
      turn,
      subagent,
      problems,
      facts: call?.facts,
      checks: checks.length > 0 ? checks : undefined,
      ...outcome,
    },
  };
}
