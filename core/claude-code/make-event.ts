import type { HookEvent } from "../events/schema";
import { displayPath } from "../paths";
import { compileTeamPatterns, redactEvent } from "../redaction";
import { callEventId, digest } from "./ids";
import type { Payload } from "./payload";
import type { RecordingContext } from "./recording";

/** A redacted event, with the fields that every event has. */
export function makeEvent(
  payload: Payload,
  { at, launch, place, source, policy }: RecordingContext,
  fields: Pick<HookEvent, "kind"> & Partial<HookEvent>,
): HookEvent {
  const { kind, call } = fields;
  const isPhase = kind === "call" || kind === "outcome";
  const event: HookEvent = {
    id: isPhase && call?.id ? callEventId(call.id, kind) : digest(payload.session_id, kind, launch),
    at,
    session: payload.session_id,
    turn: payload.prompt_id,
    subagent: payload.agent_id ? { id: payload.agent_id, type: payload.agent_type ?? "" } : undefined,
    agent: "claude-code",
    folder: displayPath(place.cwd, place),
    permissionMode: payload.permission_mode,
    model: payload.model,
    ...source,
    ...fields,
  };
  return redactEvent(event, compileTeamPatterns(policy?.redact));
}
