import type { CallRecord, HookEvent } from "../events/schema";
import type { Place } from "../paths";
import type { Engine, Policy, Verdict } from "../policy";
import type { TeamEntry } from "../settings";

/** A call that has started and has no outcome yet. */
export interface OpenCall {
  start: HookEvent & { call: CallRecord & { id: string } };
  /** Where it started. Its outcome's payload names the folder that the call left the shell in. */
  cwd: string;
  /** Tells its permission request, which has no `tool_use_id`, from those of calls beside it. */
  fingerprint: string;
  /** The hook answered `ask`. */
  isAsked?: boolean;
  promptedAt?: number;
}

/** What earlier hooks of this session left behind. */
export interface SessionMemory {
  find(toolUseId: string): OpenCall | "closed" | undefined;
  listOpen(): OpenCall[];
}

/** All that a payload does not say itself. */
export interface RecordingContext {
  at: number;
  /** Differs for each run of the hook. It makes the ids of events that have nothing unique. */
  launch: string;
  place: Place;
  source: Pick<HookEvent, "agentVersion" | "repo" | "branch" | "policyHash" | "isImported">;
  policy?: Policy;
  engine?: Engine;
  /** The `ask` and `deny` entries in force. Without it, as for a transcript, no call is corrected. */
  listNativeEntries?: () => TeamEntry[];
  /** Whatever stops rules from running, for a session's start. */
  problems?: string[];
  memory: SessionMemory;
}

export interface Recording {
  /** Redacted. Each outcome among them closes its call. */
  events: HookEvent[];
  /** A call that starts here. */
  started?: OpenCall;
  /** An open call that now waits at a prompt. */
  prompted?: OpenCall;
  /** What the rules say of a call that is about to run. */
  verdict?: Verdict;
}
