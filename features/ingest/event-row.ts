import { packFacts } from "@/core/events/pack-facts";
import { EDIT_TOOLS, type GateRun, type HookEvent, TOKEN_KINDS } from "@/core/events/schema";
import { listTerms } from "@/features/backtest";
import { findAllowEntry } from "@/features/suggestions";

const unlessEmpty = <Item>(items: Item[] | undefined) => (items?.length ? items : undefined);

/** A path is part of an index entry, which Postgres limits to about 2,700 bytes. */
const MAX_PATH_LENGTH = 500;

function editedPathsOf({ call, outcome }: HookEvent): string[] {
  const isEdit = outcome?.status === "ok" && EDIT_TOOLS.some((tool) => tool === call?.tool);
  const paths = isEdit && call?.target ? [call.target] : (outcome?.editedPaths ?? []);
  return [...new Set(paths.map((path) => path.slice(0, MAX_PATH_LENGTH)))];
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** An event, with the ids that it is stored under. */
export type PlacedEvent = HookEvent & { repoId: number; tokenId: number | undefined };

export type EventColumns = ReturnType<typeof toEventRow>;

/** What a gate's run has in common with a failed command is kept under the same names. */
function gateExtra({
  durationMs: _durationMs,
  runs: _runs,
  exitCode,
  namedPaths,
  excerpt,
  ...gate
}: GateRun) {
  return { gate, exitCode, namedPaths, excerpt };
}

/** An event as a row of `events`. What views filter and count by has a column, and the rest goes in `extra`. */
export function toEventRow(event: PlacedEvent, ids: { session?: number; scope?: number; context: string }) {
  const { call, gate, turn, subagent, problems, tokens } = event;
  const { status, durationMs, refusedBy, rule, editedPaths: _editedPaths, ...outcome } = event.outcome ?? {};
  const runs = [...new Map(call?.runs?.map((run) => [run.family, run])).values()];
  const matches = [...new Map(call?.matches?.map((match) => [match.rule, match])).values()];
  const checks = (gate?.runs ?? runs).filter((run) => run.check && run.result);
  const rewrites = matches.flatMap((match) =>
    match.rewrite ? { rule: match.rule, change: match.rewrite } : [],
  );
  const isTurnUuid = turn !== undefined && UUID.test(turn);
  const extra = {
    turn: isTurnUuid ? undefined : turn,
    subagent,
    problems,
    checks: checks.length > 0 ? checks : undefined,
    rewrites: rewrites.length > 0 ? rewrites : undefined,
    ...outcome,
    ...(gate && gateExtra(gate)),
  };
  return {
    at: new Date(event.at).toISOString(),
    id: event.id,
    session_id: ids.session,
    scope_id: ids.scope,
    context_id: ids.context,
    token_id: event.tokenId,
    turn: isTurnUuid ? turn : undefined,
    duration_ms: durationMs ?? gate?.durationMs,
    is_imported: event.isImported ?? false,
    kind: event.kind,
    detail: event.detail,
    call_id: call?.id,
    tool: call?.tool,
    target: call?.target,
    families: unlessEmpty(runs.map((run) => run.family)),
    failed_families: unlessEmpty(runs.filter((run) => run.result === "failed").map((run) => run.family)),
    edited_paths: unlessEmpty(editedPathsOf(event)),
    builtins: event.kind === "call" ? unlessEmpty([...new Set(call?.facts?.builtins)]) : undefined,
    terms: event.kind === "call" && call ? listTerms(call, event.repo.key, event.at) : undefined,
    allow_entry: event.kind === "permission-request" && call ? findAllowEntry(call) : undefined,
    tokens: tokens && TOKEN_KINDS.map((kind) => tokens[kind]),
    rules: unlessEmpty(matches.map((match) => match.rule)),
    stages: unlessEmpty(matches.map((match) => match.stage)),
    status,
    refused_by: refusedBy,
    refused_rule: rule,
    facts: call?.facts && packFacts(call.facts, call.target),
    extra: Object.values(extra).some((value) => value !== undefined) ? extra : undefined,
  };
}
