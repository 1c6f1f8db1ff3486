import { spawnSync } from "node:child_process";
import { relative } from "node:path";
import { HOOK_COMMAND, HOOK_EVENTS } from "@/core/settings";
import { messageOf } from "../errors";
import { findDrift } from "../install/native-entries";
import { isOwnCopyDifferent } from "../install/own-copy";
import { openUserSettings } from "../install/personal-entry";
import { ProjectSettings } from "../install/project-settings";
import type { SettingsFile } from "../install/settings-file";
import { statOf } from "../machine/files";
import { findLogin } from "../machine/logins";
import { nodeCommand, ownCommand } from "../machine/own-command";
import { installPaths } from "../project/install-paths";
import type { Project } from "../project/project";
import { fault, type Finding, ok, warning } from "./finding";

const adviseReinstall = () => `Run: ${ownCommand()} init`;

/** Whether the rules run here. */
export function checkInstall(project: Project): Finding[] {
  return [checkHook(project), ...checkPolicy(project), ...checkSettings(project), ...checkOwnCopy(project)];
}

function checkOwnCopy({ root }: Project): Finding[] {
  if (!isOwnCopyDifferent(root)) return [];
  // The link runs the copy itself, whose `init` would put that build into the repository.
  const advice = `Run: ${nodeCommand(installPaths(root).bundle)} init`;
  return [
    warning(
      "recorder",
      `Your own copy of the recorder, for subfolder launches, differs from this repository's. ${advice}`,
    ),
  ];
}

/** Runs the installed command as Claude Code does. */
function checkHook({ root }: Project): Finding {
  const { bundle, launcher } = installPaths(root);
  const missing = [launcher, bundle].find((path) => !statOf(path));
  if (missing)
    return fault("hook", `${relative(root, missing)} is missing, so no rule runs. ${adviseReinstall()}`);
  const env = { ...process.env, CLAUDE_PROJECT_DIR: root, HOOKLINE_RESIDENT: "0", HOOKLINE_PROBE: "1" };
  const { stdout } = spawnSync("sh", ["-c", HOOK_COMMAND], {
    env,
    input: "",
    encoding: "utf8",
    timeout: 10_000,
  });
  return stdout?.trim() === "alive"
    ? ok("hook", "The installed hook runs.")
    : fault(
        "hook",
        `The installed hook does not run. It needs bash and node on PATH, and undamaged files. ${adviseReinstall()}`,
      );
}

function checkPolicy({ policy, problems }: Project): Finding[] {
  if (!policy || problems.length > 0) return problems.map((problem) => fault("policy", problem));
  const version = policy.version ? ` (version ${policy.version})` : "";
  const running = policy.rules.filter(({ stage }) => stage !== "off").length;
  return [ok("policy", `The policy${version} is valid. Rules in use: ${running}.`)];
}

function checkSettings({ root, policy, problems, origin }: Project): Finding[] {
  try {
    const installs = ProjectSettings.findAll(root);
    const personal = openUserSettings();
    const hooked = installs.map(({ scope, file }) => (scope === "user" ? personal : file));
    const unhooked = HOOK_EVENTS.filter(
      (event) => !hooked.some((file) => file.listHookedEvents().includes(event)),
    );
    const drift = policy && problems.length === 0 ? findDrift(installs, policy) : { missing: [], stale: [] };
    const disabler = findDisabler(root, personal);
    const findings = [
      unhooked.length > 0 &&
        fault("settings", `No settings file runs the hook on ${unhooked.join(", ")}. ${adviseReinstall()}`),
      disabler && fault("settings", `"disableAllHooks" in ${disabler.path} turns every hook off. Remove it.`),
      ...drift.stale.map((sentence) => fault("settings", `${sentence} ${adviseReinstall()}`)),
      ...drift.missing.map((sentence) => warning("settings", `${sentence} ${adviseReinstall()}`)),
      findLogin(origin, "") &&
        personal.listHookedEvents().length === 0 &&
        warning("settings", `Launches in a subfolder are not covered. Run: ${ownCommand()} login`),
    ].filter((finding) => typeof finding === "object");
    return findings.length > 0 ? findings : [ok("settings", "Claude Code's settings run the hook.")];
  } catch (error) {
    return [fault("settings", messageOf(error))];
  }
}

/** The most specific file that sets it decides. */
function findDisabler(root: string, personal: SettingsFile): SettingsFile | undefined {
  const files = [
    new ProjectSettings(root, "local").file,
    new ProjectSettings(root, "project").file,
    personal,
  ];
  const decider = files.find((file) => file.get("disableAllHooks") !== undefined);
  return decider?.get("disableAllHooks") === true ? decider : undefined;
}
