import { packFacts } from "@/core/events/pack-facts";
import {
  type CallRecord,
  EDIT_TOOLS,
  type GateRun,
  type HookEvent,
  type Outcome,
  type Run,
  TOKEN_KINDS,
} from "@/core/events/schema";
import { listTerms } from "@/features/backtest";
import { findAllowEntry } from "@/features/suggestions";

const unlessEmpty = <Item>(items: Item[] | undefined) => (items?.length ? items : undefined);

/** A path is part of an index entry, which Postgres limits to about 2,700 bytes. */
const MAX_PATH_LENGTH = 500;

function editedPathsOf({ call, outcome }: HookEvent): string[] {
  const isEdit = outcome?.status === "ok" && EDIT_TOOLS.some((tool) => tool === call?.tool);
  const paths = isEdit && call?.target ? [call.target] : (outcome?.editedPaths ?? []);
  return distinct(
    paths.map((path) => path.slice(0, MAX_PATH_LENGTH)),
    String,
  );
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** `isRetimed`: its own time could not be right, so `at` is when it arrived. */
export type ReceivedEvent = HookEvent & { isRetimed?: boolean | undefined };

/** An event, with the ids that it is stored under. */
export type PlacedEvent = ReceivedEvent & { repoId: number; tokenId: number | undefined };

export type EventColumns = ReturnType<typeof toEventRow>;

type OutcomeColumn = "status" | "durationMs" | "refusedBy" | "rule" | "editedPaths";

type Match = NonNullable<CallRecord["matches"]>[number];

function distinct<Item>(items: Item[] = [], keyOf: (item: Item) => string): Item[] {
  return items.length < 2 ? items : [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

function ownOfGate({
  durationMs: _ms,
  runs: _runs,
  exitCode: _code,
  namedPaths: _paths,
  excerpt: _excerpt,
  ...own
}: GateRun) {
  return own;
}

/** What a gate's run has in common with a failed command is kept under the same names. */
function extraOf(
  { gate, outcome, turn, subagent, problems }: HookEvent,
  runs: Run[],
  matches: Match[],
  isTurnUuid: boolean,
) {
  const ending = gate ?? outcome;
  const extra = {
    turn: isTurnUuid ? undefined : turn,
    subagent,
    problems,
    checks: unlessEmpty((gate?.runs ?? runs).filter((run) => run.check && run.result)),
    rewrites: unlessEmpty(matches.flatMap(({ rule, rewrite }) => (rewrite ? { rule, change: rewrite } : []))),
    gate: gate && ownOfGate(gate),
    exitCode: ending?.exitCode,
    namedPaths: ending?.namedPaths,
    excerpt: ending?.excerpt,
    errorClass: outcome?.errorClass,
    treeChanges: outcome?.treeChanges,
    isNewFile: outcome?.isNewFile,
    linesAdded: outcome?.linesAdded,
    linesRemoved: outcome?.linesRemoved,
  } satisfies Record<Exclude<keyof Outcome, OutcomeColumn>, unknown> & Record<string, unknown>;
  return Object.values(extra).some((value) => value !== undefined) ? extra : undefined;
}

/** An event as a row of `events`. What views filter and count by has a column, and the rest goes in `extra`. */
export function toEventRow(event: PlacedEvent, ids: { session: number; scope: number; context: string }) {
  const { call, gate, turn, outcome, tokens } = event;
  const runs = distinct(call?.runs, ({ family }) => family);
  const matches = distinct(call?.matches, ({ rule }) => rule);
  const isTurnUuid = turn !== undefined && UUID.test(turn);
  return {
    at: new Date(event.at).toISOString(),
    id: event.id,
    session_id: ids.session,
    scope_id: ids.scope,
    context_id: ids.context,
    token_id: event.tokenId,
    turn: isTurnUuid ? turn : undefined,
    duration_ms: outcome?.durationMs ?? gate?.durationMs,
    is_imported: event.isImported ?? false,
    is_retimed: event.isRetimed,
    kind: event.kind,
    detail: event.detail,
    call_id: call?.id,
    tool: call?.tool,
    target: call?.target,
    families: unlessEmpty(runs.map((run) => run.family)),
    failed_families: unlessEmpty(runs.filter((run) => run.result === "failed").map((run) => run.family)),
    edited_paths: unlessEmpty(editedPathsOf(event)),
    builtins: event.kind === "call" ? unlessEmpty(distinct(call?.facts?.builtins, String)) : undefined,
    terms: event.kind === "call" && call ? listTerms(call, event.repo.key, event.at) : undefined,
    allow_entry: event.kind === "permission-request" && call ? findAllowEntry(call) : undefined,
    tokens: tokens && TOKEN_KINDS.map((kind) => tokens[kind]),
    rules: unlessEmpty(matches.map((match) => match.rule)),
    stages: unlessEmpty(matches.map((match) => match.stage)),
    status: outcome?.status,
    refused_by: outcome?.refusedBy,
    refused_rule: outcome?.rule,
    facts: call?.facts && packFacts(call.facts, call.target),
    extra: extraOf(event, runs, matches, isTurnUuid),
  };
}
