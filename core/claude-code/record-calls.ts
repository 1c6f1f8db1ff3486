import type { Call } from "../calls";
import type { HookEvent, Outcome } from "../events/schema";
import { correctCall } from "./correct-call";
import { creditRefusal } from "./credit";
import { describeCall, judgeToolUse } from "./describe-call";
import type { Ending } from "./endings";
import { callEventId } from "./ids";
import { makeEvent } from "./make-event";
import type { Payload, ToolUse } from "./payload";
import { readShellEnding } from "./read-shell-ending";
import type { OpenCall, Recording, RecordingContext } from "./recording";

export function recordStart(payload: Payload, context: RecordingContext): Recording {
  const judged = judgeToolUse(payload, context.place, context.engine);
  const { id } = judged;
  const { engine, policy, listNativeEntries } = context;
  const verdict =
    engine && policy && listNativeEntries
      ? correctCall(judged, { engine, policy }, listNativeEntries)
      : judged.verdict;
  const startOf = (call: Call) =>
    makeEvent(payload, context, { kind: "call", call: describeCall({ ...judged, call, verdict }) });
  const start = startOf(judged.call);
  const events = [start];
  if (verdict.stage === "block") {
    const outcome = credit({ status: "refused", refusedBy: "rule" }, start, context);
    events.push(makeEvent(payload, context, { kind: "outcome", call: start.call, outcome }));
  }
  // The start is what the model wrote. The prompt and the outcome are about what runs.
  const running = verdict.rewritten ? startOf(verdict.rewritten.call) : start;
  if (!id || !running.call) return { events, verdict };
  const started = {
    start: { ...running, call: { ...running.call, id } },
    cwd: context.place.cwd,
    fingerprint: fingerprintOf(running),
    ...(verdict.stage === "ask" && { isAsked: true }),
  };
  return { events, verdict, started };
}

export function recordPermissionRequest(payload: Payload, context: RecordingContext): Recording {
  const call = describeCall(judgeToolUse(payload, context.place, context.engine));
  const request = makeEvent(payload, context, { kind: "permission-request", call });
  const fingerprint = fingerprintOf(request);
  const waiting = listOldestFirst(context).find(
    (open) => !open.promptedAt && open.fingerprint === fingerprint,
  );
  return { events: [request], prompted: waiting && { ...waiting, promptedAt: context.at } };
}

/** The outcome of a call, unless it has one already. */
export function recordEnd(
  payload: Payload,
  use: ToolUse,
  context: RecordingContext,
  readEnding: (call: { isShell: boolean; wasWaiting: boolean }) => Ending,
): HookEvent[] {
  const open = use.tool_use_id ? context.memory.find(use.tool_use_id) : undefined;
  if (open === "closed") return [];
  const place = { ...context.place, cwd: open?.cwd ?? context.place.cwd };
  // A call that has started keeps the matches that it started with, whatever it then did to the policy.
  const judged = judgeToolUse(use, place, open ? undefined : context.engine);
  const ending = readEnding({
    isShell: judged.call.line !== undefined,
    wasWaiting: !!open && wasWaiting(open),
  });
  const { runs, learned } = readShellEnding(judged.call, ending, context.policy);
  // PostToolBatch repeats the model's own input, even for a call that was corrected.
  const isStale = use !== payload && open?.start.call.matches?.some(({ rewrite }) => rewrite);
  const call = open && isStale ? open.start.call : describeCall(judged, runs);
  if (open) call.matches = open.start.call.matches;

  const outcome = Object.assign(credit(ending.outcome, { call }, context), learned);
  if (payload.duration_ms !== undefined) outcome.durationMs = Math.round(payload.duration_ms);
  const judgedBy = open && { policyHash: open.start.policyHash };
  return [makeEvent(payload, { ...context, place }, { kind: "outcome", call, outcome, ...judgedBy })];
}

/** Interrupt names no call and is followed by no batch, so it closes whatever it stopped. */
export function closeInterrupted(payload: Payload, context: RecordingContext): HookEvent[] {
  const open = listOldestFirst(context);
  const own = open.filter(({ start }) => start.subagent?.id === payload.agent_id);
  // Subagents stop with their parent only if it is waiting for them. Those in the background run on.
  const stopped = own.some(({ start }) => /^(?:Agent|Task)$/.test(start.call.tool)) ? open : own;
  const rejected = payload.reason === "permission_denied" ? findRejected(open, stopped) : undefined;

  return [...new Set(rejected ? [...stopped, rejected] : stopped)].map((call) => {
    const { start } = call;
    const outcome: Outcome =
      call === rejected ? { status: "refused", refusedBy: "person" } : { status: "interrupted" };
    const id = callEventId(start.call.id, "outcome");
    return makeEvent(payload, context, {
      ...start,
      id,
      at: context.at,
      kind: "outcome",
      outcome: credit(outcome, start, context),
    });
  });
}

/** The person answered the latest prompt: any call that was prompted for earlier has been approved. */
function findRejected(open: OpenCall[], stopped: OpenCall[]): OpenCall | undefined {
  const askedAt = ({ promptedAt, start }: OpenCall) => promptedAt ?? start.at;
  const waiting = open.filter(wasWaiting).sort((a, b) => askedAt(a) - askedAt(b));
  return waiting.at(-1) ?? stopped.at(-1);
}

/** A hook's `ask` may fire no PermissionRequest. */
function wasWaiting({ promptedAt, isAsked = false }: OpenCall): boolean {
  return promptedAt !== undefined || isAsked;
}

function listOldestFirst({ memory }: RecordingContext): OpenCall[] {
  return memory.listOpen().sort((a, b) => a.start.at - b.start.at);
}

function fingerprintOf({ subagent, call }: HookEvent): string {
  return [subagent?.id, call?.tool, call?.target].join(" ");
}

function credit(outcome: Outcome, { call }: Pick<HookEvent, "call">, { policy }: RecordingContext): Outcome {
  return Object.assign({}, outcome, { rule: call && creditRefusal(outcome, call, policy) });
}
