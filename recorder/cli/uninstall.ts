import { rmdirSync } from "node:fs";
import { basename, dirname } from "node:path";
import { hashPolicy, presetPolicy, PRESETS } from "@/core/policy";
import { attempt } from "../errors";
import { setExcludedFromGit } from "../install/git-exclude";
import { writeOwnCopy } from "../install/own-copy";
import { removeUnusedPersonalEntry } from "../install/personal-entry";
import { backUpPolicy, readPolicyFile } from "../install/policy-file";
import { ProjectSettings } from "../install/project-settings";
import { setUserScope } from "../install/user-scope";
import { remove, statOf } from "../machine/files";
import { savedLogins } from "../machine/logins";
import { OWN_BUNDLE, ownCommand } from "../machine/own-command";
import { findCheckout } from "../project/checkout";
import { installPaths } from "../project/install-paths";
import { stopResidents } from "../resident/stop-resident";
import { type Command, readArgs, requireRoot } from "./command";
import { keepStdoutForJson, print, report } from "./terminal";

export const uninstall: Command = {
  usage: "[--json]",
  summary: "Remove Hookline's files and settings entries from the current repository.",
  async run(args) {
    const { values } = readArgs(args, { json: { type: "boolean" } });
    keepStdoutForJson(values.json);
    const root = requireRoot(findCheckout(process.cwd())?.root ?? process.cwd());
    const { folder } = installPaths(root);
    const installs = ProjectSettings.findAll(root);
    if (installs.length === 0 && !statOf(folder))
      return report(values.json, { root, removed: false }, ["Hookline is not installed here."]);

    const file = readPolicyFile(root);
    const hash = file?.policy && file.problems.length === 0 && hashPolicy(file.policy);
    const isPreset = PRESETS.some((preset) => hashPolicy(presetPolicy(preset)) === hash);
    const backup = file && !isPreset ? backUpPolicy(file) : undefined;
    if (backup) print(`A copy of the policy is in ${backup}.`);
    for (const settings of installs) settings.uninstall(file?.policy);
    // Logging out needs a recorder, and this one may be about to go.
    const isLoggedIn = savedLogins().length > 0;
    if (isLoggedIn && !statOf(OWN_BUNDLE)) writeOwnCopy();
    remove(folder);
    attempt(() => rmdirSync(dirname(folder)));
    setExcludedFromGit(root, false);
    setUserScope(root, false);
    if (installs.some(({ scope }) => scope === "user")) removeUnusedPersonalEntry();
    await stopResidents();
    print(`Hookline is removed from ${basename(root)}.`);
    if (isLoggedIn) print(`This machine is still logged in. To disconnect it, run: ${ownCommand()} logout`);
    report(values.json, { root, removed: true, backup });
  },
};
