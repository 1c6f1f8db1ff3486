import { spawnSync } from "node:child_process";
import { relative } from "node:path";
import { HOOK_COMMAND, HOOK_EVENTS } from "@/core/settings";
import { messageOf } from "../errors";
import { openUserSettings } from "../install/personal-entry";
import { ProjectSettings } from "../install/project-settings";
import type { SettingsFile } from "../install/settings-file";
import { statOf } from "../machine/files";
import { findLogin } from "../machine/logins";
import { installPaths } from "../project/install-paths";
import type { Project } from "../project/project";
import { fault, type Finding, ok, warning } from "./finding";

const REINSTALL = "Run: hookline init";

/** Whether the rules run here. */
export function checkInstall(project: Project): Finding[] {
  return [checkHook(project), ...checkPolicy(project), ...checkSettings(project)];
}

/** Runs the installed command as Claude Code does. */
function checkHook({ root }: Project): Finding {
  const { bundle, launcher } = installPaths(root);
  const missing = [launcher, bundle].find((path) => !statOf(path));
  if (missing) return fault("hook", `${relative(root, missing)} is missing, so no rule runs. ${REINSTALL}`);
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
        `The installed hook does not run. It needs bash and node on PATH, and undamaged files. ${REINSTALL}`,
      );
}

function checkPolicy({ policy, problems }: Project): Finding[] {
  if (!policy || problems.length > 0) return problems.map((problem) => fault("policy", problem));
  const version = policy.version ? ` (version ${policy.version})` : "";
  const running = policy.rules.filter(({ stage }) => stage !== "off").length;
  const idleGates = policy.gates?.length
    ? [warning("policy", "This recorder does not run the policy's gates.")]
    : [];
  return [ok("policy", `The policy${version} is valid. Rules in use: ${running}.`), ...idleGates];
}

function checkSettings({ root, policy, origin }: Project): Finding[] {
  try {
    const installs = ProjectSettings.findAll(root);
    const personal = openUserSettings();
    const hooked = installs.map(({ scope, file }) => (scope === "user" ? personal : file));
    const unhooked = HOOK_EVENTS.filter(
      (event) => !hooked.some((file) => file.listHookedEvents().includes(event)),
    );
    const missing = policy ? installs.flatMap((settings) => settings.listMissingEntries(policy)) : [];
    const disabler = findDisabler(root, personal);
    const findings = [
      unhooked.length > 0 &&
        fault("settings", `No settings file runs the hook on ${unhooked.join(", ")}. ${REINSTALL}`),
      disabler && fault("settings", `"disableAllHooks" in ${disabler.path} turns every hook off. Remove it.`),
      missing.length > 0 &&
        warning("settings", `Native permissions are missing: ${missing.join(", ")}. ${REINSTALL}`),
      findLogin(origin, "") &&
        personal.listHookedEvents().length === 0 &&
        warning("settings", "Launches in a subfolder are not covered. Run: hookline login"),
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
