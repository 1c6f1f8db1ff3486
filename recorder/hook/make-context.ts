import type { RecordingContext } from "@/core/claude-code";
import { areGatesTrusted } from "../gates/trust";
import { readBranch } from "../project/checkout";
import { identifyRepo } from "../project/identity";
import { listNativeEntries } from "../project/native-entries";
import { type Hook, locate } from "./read-hook";
import { SessionState } from "./session-state";

/** A rewrite decides what runs, so the person's own entry applies it only where it would run gates. */
export function mayCorrect({ env, project }: Hook): boolean {
  return !!project.engine?.rewriters.size && (env.HOOKLINE_SCOPE !== "personal" || areGatesTrusted(project));
}

export function makeContext(hook: Hook, memory: SessionState, problems: string[]): RecordingContext {
  const { env, project } = hook;
  const { checkout, place } = locate(hook);
  return {
    at: Date.now(),
    launch: env.HOOKLINE_LAUNCH || String(Math.random()),
    place,
    source: {
      agentVersion: /^claude-code_([\d-]+)/.exec(env.AI_AGENT ?? "")?.[1]?.replaceAll("-", "."),
      repo: identifyRepo(place.root, checkout),
      branch: checkout && readBranch(checkout),
      policyHash: project.hash,
    },
    policy: project.policy,
    engine: project.engine,
    listNativeEntries: mayCorrect(hook)
      ? () => listNativeEntries(project.root, hook.payload.transcript_path)
      : undefined,
    problems,
    memory,
  };
}
