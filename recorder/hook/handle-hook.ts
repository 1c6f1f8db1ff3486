import { answerFor, type HookAnswer, type Payload, readPayload, type Recording } from "@/core/claude-code";
import { recordPayload, type RecordingContext, withNotices } from "@/core/claude-code";
import { judgeToolUse } from "@/core/claude-code/describe-call";
import { sharedStepId } from "@/core/claude-code/ids";
import type { HookEvent } from "@/core/events/schema";
import { type Due, findDue } from "@/core/gates/find-due";
import { attempt, messageOf } from "../errors";
import { GateMemory } from "../gates/gate-memory";
import { areGatesTrusted, trustGates } from "../gates/trust";
import { hasUserScope } from "../install/user-scope";
import { realPath } from "../machine/files";
import { findLogin } from "../machine/logins";
import { ownCommand } from "../machine/own-command";
import { reachesPerson } from "../notify/choices";
import { readBranch } from "../project/checkout";
import { identifyRepo } from "../project/identity";
import { installPaths } from "../project/install-paths";
import { checkoutAt, placeAt } from "../project/place";
import { listNativeEntries } from "../project/native-entries";
import { rememberPolicy } from "../project/policy-store";
import { findProject, openProject, type Project } from "../project/project";
import { countLoss } from "../spool/counts";
import { adoptUnconnectedEvents, spoolEvents } from "../spool/spool-events";
import { requestUsage } from "../usage/requests";
import { findDeliveryProblems, findRuleNotices, inviteToLogin, remindOfPause } from "./notices";
import { SessionState } from "./session-state";

/** The variables that a hook may use: those that `launcher.sh` forwards. */
export type HookEnv = Partial<
  Record<
    "HOOKLINE_LAUNCH" | "HOOKLINE_SCOPE" | "HOOKLINE_DSN" | "CLAUDE_PROJECT_DIR" | "AI_AGENT" | "TMPDIR",
    string
  >
>;

export interface Hook {
  payload: Payload;
  env: HookEnv;
  project: Project;
  /** It waits for something or needs the caller's environment, so the resident process must not answer it. */
  needsOwnProcess: boolean;
  /** Gates run in the caller's environment, so the resident process must not answer this either. */
  due?: Due;
  /** The event of a Stop whose gates have yet to run. */
  stop?: HookEvent[];
}

/** Undefined where there is nothing to do. Both the resident process and the one-shot path start here. */
export function readHookInput(input: string, env: HookEnv): Hook | undefined {
  const payload = readPayload(input);
  if (!payload) {
    countLoss("unreadable");
    return undefined;
  }
  const project = findActingProject(env.CLAUDE_PROJECT_DIR || payload.cwd || ".", env);
  if (!project) return undefined;
  // A CI machine goes away with its session, so its last hook sends what is left.
  return {
    payload,
    env,
    project,
    needsOwnProcess:
      (payload.hook_event_name === "SessionEnd" && !!env.HOOKLINE_DSN) || reachesPerson(payload),
    due: findDueGates({ payload, env, project }),
  };
}

function findDueGates(hook: Pick<Hook, "payload" | "env" | "project">): Due | undefined {
  const { payload, project } = hook;
  const { policy } = project;
  if (!policy?.gates && !policy?.summary && !policy?.suggestions) return undefined;
  return attempt(() =>
    findDue(policy, payload, {
      place: () => locate(hook).place,
      findStart: () => new SessionState(payload.session_id).findStart(payload.tool_use_id ?? ""),
      hasOpenWork: () => new GateMemory(payload.session_id).listOpen().length > 0,
    }),
  );
}

/** The person's own entry runs in every folder, so it acts only for a policy that they have chosen to trust. */
function findActingProject(launchFolder: string, env: HookEnv): Project | undefined {
  if (env.HOOKLINE_SCOPE !== "personal") {
    return env.CLAUDE_PROJECT_DIR ? openProject(launchFolder) : findProject(launchFolder);
  }
  const project = findProject(launchFolder);
  return project && (findLogin(project.origin, env.HOOKLINE_DSN) || hasUserScope(project.root))
    ? project
    : undefined;
}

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

export function locate({ payload, env, project }: Pick<Hook, "payload" | "env" | "project">) {
  const cwd = payload.cwd ?? project.root;
  const checkout = checkoutAt(cwd, project);
  return { checkout, place: placeAt(cwd, checkout?.root ?? project.root, env.TMPDIR) };
}

/** A rewrite decides what runs, so the person's own entry applies it only where it would run gates. */
function mayCorrect({ env, project }: Hook): boolean {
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
