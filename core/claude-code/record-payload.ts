import type { HookEvent } from "../events/schema";
import { type Ending, readBatchText, readError, readSuccess } from "./endings";
import { makeEvent } from "./make-event";
import type { Payload } from "./payload";
import { closeInterrupted, recordEnd, recordPermissionRequest, recordStart } from "./record-calls";
import type { Recording, RecordingContext } from "./recording";
import { awaitsSubagents, UNFINISHED } from "./waiting";

const DENIED_BY_AUTO_MODE: Ending = { outcome: { status: "refused", refusedBy: "unattended" } };
const INTERRUPTED: Ending = { outcome: { status: "interrupted" } };

/** Turns one hook's input into events, and judges a call that is about to run. */
export function recordPayload(payload: Payload, context: RecordingContext): Recording {
  const end = (readEnding: Parameters<typeof recordEnd>[3]) => ({
    events: recordEnd(payload, payload, context, readEnding),
  });
  const step = () => makeEvent(payload, context, describeStep(payload, context));

  switch (payload.hook_event_name) {
    case "PreToolUse":
      return recordStart(payload, context);
    case "PermissionRequest":
      return recordPermissionRequest(payload, context);
    case "PostToolUse":
      return end(() => readSuccess(payload));
    case "PostToolUseFailure":
      return end(({ isShell }) =>
        payload.is_interrupt ? INTERRUPTED : readError(payload.error ?? "", isShell),
      );
    case "PermissionDenied":
      return end(() => DENIED_BY_AUTO_MODE);
    case "PostToolBatch": {
      const uses = payload.tool_calls?.filter((use) => use.tool_use_id) ?? [];
      const events = uses.flatMap((use) =>
        recordEnd(payload, use, context, (call) => readBatchText(use.tool_response, call)),
      );
      return { events };
    }
    case "Interrupt":
      return { events: [...closeInterrupted(payload, context), step()] };
    default:
      return { events: [step()] };
  }
}

/** A step in a session's life: that it happened, and its kind. */
function describeStep(
  payload: Payload,
  { problems = [] }: RecordingContext,
): Pick<HookEvent, "kind" | "detail" | "problems"> {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return {
        kind: "session-start",
        detail: asKind(payload.source),
        ...(problems.length > 0 && { problems }),
      };
    case "SessionEnd":
      return { kind: "session-end", detail: asKind(payload.reason) };
    case "UserPromptSubmit":
      return {
        kind: "prompt",
        detail: payload.prompt?.startsWith("<task-notification>") ? "task-notification" : undefined,
      };
    case "Stop":
      return { kind: "stop", detail: awaitsSubagents(payload) ? UNFINISHED : undefined };
    case "StopFailure":
      return { kind: "stop", detail: "failure" };
    case "Interrupt":
      return { kind: "interrupt", detail: asKind(payload.reason) };
    case "SubagentStart":
      return { kind: "subagent-start" };
    case "SubagentStop":
      // Compaction ends with a SubagentStop that has no type and had no start.
      return payload.agent_type ? { kind: "subagent-stop" } : { kind: "other", detail: "SubagentStop" };
    case "PreCompact":
      return { kind: "compaction", detail: asKind(payload.trigger) };
    case "Notification":
      return { kind: "notification", detail: asKind(payload.notification_type) };
    default:
      return { kind: "other", detail: payload.hook_event_name };
  }
}

/** These fields hold one of a few names. If a client ever puts a sentence there, it is not kept. */
function asKind(value: string | undefined): string | undefined {
  return value && /^[a-z_]{1,40}$/.test(value) ? value : undefined;
}
