import { answerFor, type HookAnswer, type Recording, recordPayload, withNotices } from "@/core/claude-code";
import { judgeToolUse } from "@/core/claude-code/describe-call";
import { sharedStepId } from "@/core/claude-code/ids";
import type { HookEvent } from "@/core/events/schema";
import { attempt, messageOf } from "../errors";
import { trustGates } from "../gates/trust";
import { realPath } from "../machine/files";
import { ownCommand } from "../machine/own-command";
import { installPaths } from "../project/install-paths";
import { rememberPolicy } from "../project/policy-store";
import type { Project } from "../project/project";
import { countLoss } from "../spool/counts";
import { adoptUnconnectedEvents, spoolEvents } from "../spool/spool-events";
import { requestUsage } from "../usage/requests";
import { findDeliveryProblems, findRuleNotices, inviteToLogin, remindOfPause } from "./notices";
import { makeContext, mayCorrect } from "./make-context";
import { type Hook, locate } from "./read-hook";
import { SessionState } from "./session-state";

/** Judges and records one payload, and gives what the hook prints. It never throws. */
export function handleHook(hook: Hook): string {
  let answer: HookAnswer | undefined;
  try {
    answer = judgeAndRecord(hook);
  } catch (error) {
    countLoss("failed");
    if (hook.payload.hook_event_name === "PreToolUse") answer = judgeUnrecorded(hook, messageOf(error));
  }
  return answer ? JSON.stringify(answer) : "";
}

/** Failing to record cancels no block. */
function judgeUnrecorded(hook: Hook, reason: string): HookAnswer | undefined {
  const verdict = attempt(() => judgeToolUse(hook.payload, locate(hook).place, hook.project.engine).verdict);
  const notice = `This call could not be ${verdict ? "recorded" : "judged"}: ${reason}`;
  return withNotices(verdict && answerFor(verdict), [notice]);
}

function judgeAndRecord(hook: Hook): HookAnswer | undefined {
  const { payload, env, project } = hook;
  const event = payload.hook_event_name;
  const state = new SessionState(payload.session_id);
  const isStart = event === "SessionStart";
  if (isStart) attempt(() => adoptUnconnectedEvents(project));
  if (isStart && env.HOOKLINE_SCOPE === "project" && mayCorrect(hook)) trustGates(project);
  rememberPolicy(project);
  const findCommand = () =>
    ownCommand(installPaths(project.root).bundle, realPath(env.CLAUDE_PROJECT_DIR || project.root));
  const undelivered = isStart ? findDeliveryProblems(project, env.HOOKLINE_DSN, findCommand()) : [];

  const context = makeContext(hook, state, [...project.problems, ...undelivered]);
  const recording = recordPayload(payload, context);
  shareStepIds(recording.events, state, context.launch);
  const { started, verdict } = recording;
  const answer = verdict && answerFor(verdict, payload.tool_input);
  if (started && state.open(started, env.HOOKLINE_SCOPE ?? "project") === "taken")
    return keepDecision(answer);
  if (event === "Stop" && hook.due) hook.stop = recording.events;
  else store(recording, project, state);
  requestUsage(payload, project);
  if (event === "SessionEnd") state.forget();

  if (!isStart && event !== "PreToolUse") return answer;
  const invitation =
    isStart && undelivered.length === 0 ? inviteToLogin(project, env.HOOKLINE_DSN, findCommand()) : [];
  return withNotices(answer, [
    ...findRuleNotices(project, recording, state, findCommand),
    ...remindOfPause(state, findCommand),
    ...undelivered,
    ...invitation,
  ]);
}

/** So that importing this session's transcript adds no second copy of a step. */
function shareStepIds(events: HookEvent[], state: SessionState, launch: string): void {
  for (const event of events) {
    const id = sharedStepId(event);
    if (id && state.isFirstRun(id, launch)) event.id = id;
  }
}

/** A call is closed only once its outcome is in the spool, so that a crash between the two loses nothing. */
function store({ events, prompted }: Recording, project: Project, state: SessionState): void {
  if (prompted) state.update(prompted);
  if (!spoolEvents(project, events)) return;
  for (const { kind, call } of events) if (kind === "outcome" && call?.id) state.close(call.id);
}

/** Another install has recorded this call and spoken. Only a refusal or a prompt is worth repeating. */
function keepDecision(answer: HookAnswer | undefined): HookAnswer | undefined {
  const output = answer?.hookSpecificOutput;
  return output?.permissionDecision && { hookSpecificOutput: { ...output, additionalContext: undefined } };
}
