import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { APPROVAL_LIMITS, type ApprovalRequest, REMOTE_DENIAL } from "@/core/approval/protocol";
import { showInput } from "@/core/approval/show-input";
import { answerFor, digest } from "@/core/claude-code";
import { judgeToolUse } from "@/core/claude-code/describe-call";
import { compileTeamPatterns, redact } from "@/core/redaction";
import { messageOf } from "../errors";
import { type Hook, locate } from "../hook/read-hook";
import { SessionState } from "../hook/session-state";
import { findLogin, type Login } from "../machine/logins";
import { tryLock } from "../machine/pid-lock";
import { privatePath } from "../machine/private-folder";
import { readChoices } from "../notify/choices";
import { identifyRepo } from "../project/identity";
import { openProject } from "../project/project";
import { Api } from "../sender/api";
import { pausedSince, readPauses } from "../spool/pauses";

const POLL_MS = 1000;
const REQUEST_TIMEOUT_MS = 4000;
/** One replica's restart should not end the wait. */
const MAX_FAILURES_IN_A_ROW = 3;
/** Their prompt asks for more than a yes or a no. */
const NEEDS_TERMINAL = ["AskUserQuestion", "ExitPlanMode"];

const decide = (decision: { behavior: "allow" } | { behavior: "deny"; message: string }) => ({
  hookSpecificOutput: { hookEventName: "PermissionRequest", decision },
});

/** The answer to PermissionRequest. Without a decision in it, Claude Code's own prompt stands. */
export async function askRemotely(hook: Hook): Promise<object | undefined> {
  const { payload, project, env } = hook;
  const { session_id: session, tool_name: tool } = payload;
  const login = findLogin(project.origin, env.HOOKLINE_DSN);
  const chosenSeconds = login && findWaitSeconds(login);
  if (!login || !chosenSeconds || !tool || NEEDS_TERMINAL.includes(tool)) return undefined;
  const { refusal, rules } = judgeNow(hook);
  if (refusal) return refusal;
  const findOwn = compileTeamPatterns(project.policy?.redact);
  const shown = showInput(payload.tool_input, findOwn);
  if (!shown)
    return { systemMessage: "Hookline cannot show this call whole, so it can be approved only here." };

  const waitSeconds = Math.min(chosenSeconds, APPROVAL_LIMITS.maxWaitSeconds);
  const sameCall = digest(session, payload.agent_id ?? "", tool, JSON.stringify(payload.tool_input));
  // A second install gets the same payload at the same time, and leaves the asking to the first.
  const release = tryLock(privatePath("sessions", `${sameCall}.asking`), (waitSeconds + 60) * 1000);
  if (!release) return undefined;
  try {
    const { checkout, place } = locate(hook);
    const call = { ...shown, cwd: redact(place.cwd, findOwn), rules };
    const request = {
      id: randomUUID(),
      session,
      repo: identifyRepo(place.root, checkout),
      tool,
      call,
      waitSeconds,
    };
    const isAnswered = watchTerminal(hook);
    const status = await waitForDecision(login, request, () => isAnswered() || !findWaitSeconds(login));
    if (status === "denied") return decide({ behavior: "deny", message: REMOTE_DENIAL });
    return status === "allowed" ? (judgeNow(hook).refusal ?? decide({ behavior: "allow" })) : undefined;
  } catch (error) {
    return { systemMessage: `Hookline could not ask for remote approval. ${messageOf(error)}` };
  } finally {
    release();
  }
}

/** Undefined while approval is off, or in a pause, which promises that no call leaves the machine. */
function findWaitSeconds({ origin }: Login): number | undefined {
  return pausedSince(readPauses()) === undefined ? readChoices().approval[origin] : undefined;
}

/** By the policy as it is now, since a rule can reach `block` during the wait. */
function judgeNow(hook: Hook) {
  const { verdict } = judgeToolUse(hook.payload, locate(hook).place, openProject(hook.project.root).engine);
  const message = answerFor(verdict)?.hookSpecificOutput?.permissionDecisionReason ?? "";
  return {
    refusal: verdict.stage === "block" ? decide({ behavior: "deny", message }) : undefined,
    rules: verdict.matches.filter(({ stage }) => stage === "ask").map(({ rule }) => rule),
  };
}

/**
 * Gives a test for whether the terminal's prompt, which is open during the wait, has been answered. As of 2.1.358,
 * a no there ends this hook with SIGTERM, but after a yes it runs on, and only the call's outcome tells.
 */
function watchTerminal({ payload }: Hook): () => boolean {
  let isEnded = false;
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.once(signal, () => (isEnded = true));
  const state = new SessionState(payload.session_id);
  // The payload names no call, so this waits for each that it could be.
  const ids = state
    .listOpen()
    .filter(({ start, promptedAt }) => promptedAt && start.call.tool === payload.tool_name)
    .map(({ start }) => start.call.id);
  return () => isEnded || (ids.length > 0 && ids.every((id) => typeof state.find(id) !== "object"));
}

async function waitForDecision(login: Login, request: ApprovalRequest, isAnswered: () => boolean) {
  const api = () => new Api(login, AbortSignal.timeout(REQUEST_TIMEOUT_MS));
  const deadline = performance.now() + request.waitSeconds * 1000;
  await api().askApproval(request);
  for (let failures = 0; failures < MAX_FAILURES_IN_A_ROW && performance.now() < deadline;) {
    await sleep(POLL_MS);
    if (isAnswered()) break;
    const status = await api()
      .pollApproval(request.id)
      .catch(() => undefined);
    if (status && status !== "pending") return status;
    failures = status ? 0 : failures + 1;
  }
  return api().withdrawApproval(request.id);
}
