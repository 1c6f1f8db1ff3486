import type { EventRow } from "@/features/events";

export interface TimelineStep {
  /** A call's outcome if it has one, else its start. For any other step, its event. */
  event: EventRow;
  startedAt: string;
  /** A call with no outcome: `running` in the live turn of an active session, else `unknown`. */
  openState?: "running" | "unknown";
  /** Set if the call stood at a permission prompt. Null where it is not known for how long. */
  waitMs?: number | null;
}

export interface Turn {
  /** False for what came before the first prompt. */
  hasPrompt: boolean;
  startedAt: string;
  endedAt: string;
  steps: TimelineStep[];
}

const callKey = ({ extra, tool, target }: EventRow) => JSON.stringify([extra.subagent?.id, tool, target]);

/** Cuts a session's events, oldest first, into turns, with each call's start, prompt and outcome as one step. */
export function buildTimeline(events: EventRow[], isActive: boolean): Turn[] {
  const turns: Turn[] = [];
  const outcomes = new Map(
    events.filter(({ kind, callId }) => kind === "outcome" && callId).map((event) => [event.callId, event]),
  );
  const startedIds = new Set(events.filter(({ kind }) => kind === "call").map(({ callId }) => callId));
  /** The latest call of each kind: a permission request has no id to say whose it is. */
  const latestCalls = new Map<string, TimelineStep>();
  let open: TimelineStep[] = [];

  for (const event of events) {
    const { kind, callId, at } = event;
    if (kind === "prompt" || turns.length === 0)
      turns.push({ hasPrompt: kind === "prompt", startedAt: at, endedAt: at, steps: [] });
    const turn = turns.at(-1);
    if (!turn) continue;
    if (kind !== "session-end" && kind !== "notification" && kind !== "session-start") turn.endedAt = at;
    // A subagent in the background outlives its parent's turn.
    if (["prompt", "stop", "interrupt"].includes(kind))
      open = open.filter((step) => step.event.extra.subagent);

    const asker = kind === "permission-request" ? latestCalls.get(callKey(event)) : undefined;
    if (asker && asker.waitMs === undefined) {
      asker.waitMs = waitOf(event, asker.event);
    } else if (kind === "call") {
      const outcome = outcomes.get(callId);
      const step: TimelineStep = {
        event: outcome ?? event,
        startedAt: at,
        ...(!outcome && { openState: "unknown" }),
      };
      if (!outcome) open.push(step);
      latestCalls.set(callKey(event), step);
      // The prompt for a corrected call shows what is to run.
      if (outcome && event.extra.rewrites) latestCalls.set(callKey(outcome), step);
      turn.steps.push(step);
    } else if (kind === "gate") {
      addGate(turn, event);
    } else if (kind !== "prompt" && !(kind === "outcome" && callId && startedIds.has(callId))) {
      turn.steps.push({ event, startedAt: at });
    }
  }
  if (isActive) for (const step of open) step.openState = "running";
  return turns;
}

/** A gate's event is made when its run ends, and the end of a turn is recorded before its gates have had their say. */
function addGate({ steps, startedAt }: Turn, event: EventRow): void {
  const { gate } = event.extra;
  const ending = gate?.on === "stop" && steps.at(-1)?.event.kind === "stop" ? steps.pop() : undefined;
  const startMs = Math.max(Date.parse(startedAt), Date.parse(event.at) - (event.durationMs ?? 0));
  steps.push({ event, startedAt: new Date(startMs).toISOString() });
  const isSentBack = gate?.result === "failed" && gate.stage === "block" && !gate.gaveUp;
  if (ending && !isSentBack) steps.push({ ...ending, startedAt: event.at });
}

/** A call's duration leaves out its wait, so the wait is what remains of the time from prompt to outcome. */
function waitOf(request: EventRow, end: EventRow): number | null {
  if (end.kind !== "outcome" || (end.durationMs === null && end.status !== "refused")) return null;
  return Math.max(0, Date.parse(end.at) - (end.durationMs ?? 0) - Date.parse(request.at));
}
