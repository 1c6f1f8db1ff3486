import { type Payload, readPayload } from "@/core/claude-code";
import type { HookEvent } from "@/core/events/schema";
import { type Due, findDue } from "@/core/gates/find-due";
import { attempt } from "../errors";
import { GateMemory } from "../gates/gate-memory";
import { hasUserScope } from "../install/user-scope";
import { findLogin } from "../machine/logins";
import { reachesPerson } from "../notify/choices";
import { checkoutAt, placeAt } from "../project/place";
import { findProject, openProject, type Project } from "../project/project";
import { countLoss } from "../spool/counts";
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
  return {
    payload,
    env,
    project,
    // A CI machine goes away with its session, so its last hook sends what is left.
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

export function locate({ payload, env, project }: Pick<Hook, "payload" | "env" | "project">) {
  const cwd = payload.cwd ?? project.root;
  const checkout = checkoutAt(cwd, project);
  return { checkout, place: placeAt(cwd, checkout?.root ?? project.root, env.TMPDIR) };
}
