import type { Payload, RecordingContext, SessionMemory } from "../claude-code";
import type { Place } from "../paths";
import type { Row } from "./row";

/** All that a transcript's rows do not say themselves. */
export interface Origin extends Pick<RecordingContext, "policy" | "engine"> {
  source: Pick<RecordingContext["source"], "repo" | "policyHash" | "isImported">;
  placeOf(cwd: string): Place;
  /** For a subagent's transcript. */
  agentType?: string;
}

/** What a hook would have been given at the time of a row. It holds none of the row's text. */
export interface Moment {
  payload: Omit<Payload, "hook_event_name">;
  context: RecordingContext;
}

const NO_MEMORY: SessionMemory = { find: () => undefined, listOpen: () => [] };

export function momentOf(row: Row, origin: Origin): Moment {
  const { source, policy, engine, agentType } = origin;
  return {
    payload: {
      session_id: row.sessionId,
      model: isSynthetic(row) ? undefined : row.message.model,
      agent_id: row.agentId,
      agent_type: row.agentId && (agentType || "unknown"),
    },
    context: {
      at: row.timestamp,
      launch: "",
      place: origin.placeOf(row.cwd),
      // A detached HEAD, and a folder outside git, are both written as the branch "HEAD".
      source: {
        repo: source.repo,
        policyHash: source.policyHash,
        isImported: source.isImported,
        agentVersion: row.version,
        branch: row.gitBranch === "HEAD" ? undefined : row.gitBranch,
      },
      policy,
      engine,
      memory: NO_MEMORY,
    },
  };
}

/** Claude Code writes some messages itself, such as API errors. No model was paid for them. */
export function isSynthetic({ message, isApiErrorMessage }: Row): boolean {
  return message.model === "<synthetic>" || isApiErrorMessage === true;
}
