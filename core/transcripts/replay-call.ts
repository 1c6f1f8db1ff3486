import { callEventId, type OpenCall, type Payload, recordPayload } from "../claude-code";
import { readBatchText } from "../claude-code/endings";
import { fieldOf, textFieldOf } from "../claude-code/payload";
import type { HookEvent } from "../events/schema";
import type { Moment } from "./origin";
import type { Block, Row } from "./row";

const MAX_DURATION_MS = 2 ** 31 - 1;

/** The start of a call, whose moment's payload names the tool and its input. */
export function replayStart({ payload, context }: Moment): OpenCall | undefined {
  // The events beside it would hold the refusal of a rule that blocks today, which did not happen.
  return recordPayload({ ...payload, hook_event_name: "PreToolUse" }, context).started;
}

/** The events that the hooks would have made of a call and its result. */
export function replayCall(call: Moment, result: Block, row: Row): HookEvent[] {
  const text = textOf(result.content);
  const wasDenied = row.permissionDecision
    ? row.permissionDecision.decision === "reject"
    : !!row.toolDenialKind;
  // Claude Code turns these down before it runs any hook, so they have an outcome and no start.
  const hasStart = !(result.is_error && text.startsWith("<tool_use_error>"));
  const denied = hasStart && wasDenied ? replayStart(call) : undefined;
  const open = denied && { ...denied, promptedAt: row.timestamp };
  const ending = wasDenied ? asBatch(call, text) : describeEnding(call, result, text, row);

  // On Node 20, a spread that then gains fields has a new shape each time, which slows all that reads it.
  const { events } = recordPayload(Object.assign({}, call.payload, ending), {
    ...call.context,
    at: row.timestamp,
    memory: { find: () => open, listOpen: () => [] },
  });
  return events.flatMap((end) => {
    // Today's rules refused nothing back then.
    if (end.outcome?.rule) end.outcome.rule = undefined;
    return hasStart ? [startOf(end, call), end] : [end];
  });
}

/** An outcome holds all that its start does, so the call is judged and redacted only once. */
function startOf(end: HookEvent, { payload, context }: Moment): HookEvent {
  const { call } = end;
  const runs = call?.runs?.map((run) => ({ ...run, result: undefined }));
  const id = callEventId(payload.tool_use_id ?? "", "call");
  return { ...end, id, at: context.at, kind: "call", call: call && { ...call, runs }, outcome: undefined };
}

type Ending = Pick<Payload, "hook_event_name"> & Partial<Payload>;

function describeEnding(call: Moment, { is_error }: Block, text: string, row: Row): Ending {
  const { status, refusedBy } = readBatchText(text, { isShell: false, wasWaiting: false }).outcome;
  if (!is_error) {
    // A subagent's rows hold only what the model was told.
    if (row.toolUseResult === undefined && status === "backgrounded") return asBatch(call, text);
    const tool_response = row.toolUseResult ?? {
      stdout: text,
      ...(isLaunch(text) && { status: "async_launched" }),
    };
    return { hook_event_name: "PostToolUse", tool_response, duration_ms: durationOf(call, row) };
  }
  const wasAllowed = row.permissionDecision?.decision === "accept";
  if (status === "refused" ? !wasAllowed : status === "rejected" || status === "interrupted")
    return asBatch(call, text);
  // Esc during a call is worded like a rejected prompt, or is added to the output so far.
  const is_interrupt = refusedBy === "person" || text.includes("[Request interrupted by user");
  return { hook_event_name: "PostToolUseFailure", error: text, is_interrupt };
}

function asBatch({ payload }: Moment, tool_response: string): Ending {
  return { hook_event_name: "PostToolBatch", tool_calls: [{ ...payload, tool_response }] };
}

function isLaunch(text: string): boolean {
  return text.startsWith("Async agent launched");
}

/** Only where the tool timed itself. The time between two rows includes any wait for permission. */
function durationOf({ payload }: Moment, { toolUseResult }: Row): number | undefined {
  if (payload.tool_name?.startsWith("mcp__")) return undefined;
  const ms = fieldOf(toolUseResult, "totalDurationMs") ?? fieldOf(toolUseResult, "durationMs");
  return typeof ms === "number" && ms >= 0 && ms <= MAX_DURATION_MS ? ms : undefined;
}

/** The text of a message or a result, which is a string or a list of blocks. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return Array.isArray(content)
    ? content.flatMap((block) => textFieldOf(block, "text") ?? []).join("\n")
    : "";
}
