import { compileSettings, HOOK_COMMAND } from "@/core/settings";
import { attempt } from "../errors";
import { findDrift } from "../install/native-entries";
import { ProjectSettings } from "../install/project-settings";
import { ownCommand } from "../machine/own-command";
import type { Project } from "../project/project";
import { checkGates } from "./check-gates";
import { checkLaunches } from "./check-launches";
import { checkTeamSettings } from "./check-team-settings";
import { ClientSettings } from "./client-settings";
import { findStoppers } from "./find-stoppers";
import { fault, type Finding, ok, warning } from "./finding";
import { probeHook } from "./probe-hook";

/** Whether the rules, and the team's other hooks, run here. */
export function checkInstall(project: Project): Finding[] {
  const { root } = project;
  const settings = new ClientSettings(project);
  const stoppers = findStoppers(root, settings, ownCommand());
  const installed = settings.listOurs("repository").find(({ event }) => event === "PreToolUse");
  const inSettings = [
    ...stoppers.map(({ problem, summary, advice }) => fault(problem, `${summary} ${advice}`)),
    ...checkTimeouts(project, settings),
    ...checkNativeEntries(project),
    ...checkTeamSettings(root, settings),
  ];
  return [
    ...(stoppers.some(({ problem }) => problem === "recorder-missing")
      ? []
      : [probeHook(root, installed?.command ?? HOOK_COMMAND)]),
    ...checkPolicy(project),
    ...checkGates(project),
    ...(inSettings.length > 0 ? inSettings : [ok("settings", "Claude Code's settings run the hook.")]),
    ...checkLaunches(project, settings),
  ];
}

function checkPolicy({ policy, problems }: Project): Finding[] {
  if (!policy || problems.length > 0) return problems.map((problem) => fault("policy-broken", problem));
  const version = policy.version ? ` (version ${policy.version})` : "";
  const running = policy.rules.filter(({ stage }) => stage !== "off").length;
  return [ok("policy", `The policy${version} is valid. Rules in use: ${running}.`)];
}

/** A hook that times out loses its answer, and gates need longer than rules. */
function checkTimeouts({ policy }: Project, settings: ClientSettings): Finding[] {
  const wanted = policy && compileSettings(policy).hooks;
  const events = settings
    .listOurs("repository")
    .filter(({ event, timeout = Infinity }) => timeout < (wanted?.[event]?.[0]?.hooks[0]?.timeout ?? 0))
    .map(({ event }) => event);
  if (events.length === 0) return [];
  return [
    warning(
      "timeout-too-short",
      `The hook's timeout on ${events.join(", ")} is shorter than the policy needs. Run: ${ownCommand()} init`,
    ),
  ];
}

function checkNativeEntries({ root, policy, problems }: Project): Finding[] {
  if (!policy || problems.length > 0) return [];
  // A settings file that cannot be opened has its own finding.
  const { stale = [], missing = [] } = attempt(() => findDrift(ProjectSettings.findAll(root), policy)) ?? {};
  const advice = `Run: ${ownCommand()} init`;
  return [
    ...stale.map((sentence) => fault("native-stale", `${sentence} ${advice}`)),
    ...missing.map((sentence) => warning("native-missing", `${sentence} ${advice}`)),
  ];
}
