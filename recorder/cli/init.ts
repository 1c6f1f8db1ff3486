import { rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { type Policy, type Preset, presetPolicy, PRESETS, withStage } from "@/core/policy";
import { BUNDLE_PATH } from "../build";
import { attempt } from "../errors";
import { setExcludedFromGit } from "../install/git-exclude";
import { applyToAll, describeEntryChanges } from "../install/native-entries";
import { refreshOwnCopy } from "../install/own-copy";
import { addPersonalEntry, openUserSettings, removeUnusedPersonalEntry } from "../install/personal-entry";
import { readSoundPolicy, updatePolicyFile } from "../install/policy-file";
import { ProjectSettings, type Scope, SCOPES } from "../install/project-settings";
import { writeRecorderFiles } from "../install/recorder-files";
import { setUserScope } from "../install/user-scope";
import { realPath, remove, statOf } from "../machine/files";
import { findLogin } from "../machine/logins";
import { ownCommand } from "../machine/own-command";
import { findCheckout } from "../project/checkout";
import { installPaths } from "../project/install-paths";
import { openProject } from "../project/project";
import { hasStatus, Api } from "../sender/api";
import { type Command, readArgs, readChoice, requireRoot, UsageError } from "./command";
import { connectProject, readServerUrl } from "./connect";
import { offerGates } from "./init-gates";
import { offerNativeEntries } from "./init-native";
import { logIn } from "./login";
import { countOf, keepStdoutForJson, print, report } from "./terminal";

export const init: Command = {
  usage:
    "[--server URL] [--preset observe|strict] [--scope project|local|user] [--adopt-native] [--gates] [--login] [--allow-http] [--json]",
  summary: "Install into the current repository, or upgrade its recorder. Works offline.",
  async run(args) {
    const { values } = readArgs(args, {
      server: { type: "string" },
      preset: { type: "string" },
      scope: { type: "string" },
      "adopt-native": { type: "boolean" },
      gates: { type: "boolean" },
      login: { type: "boolean" },
      "allow-http": { type: "boolean" },
      json: { type: "boolean" },
    });
    keepStdoutForJson(values.json);
    const server = values.server === undefined ? undefined : readServerUrl(values.server);
    const preset = values.preset === undefined ? undefined : readChoice("--preset", values.preset, PRESETS);
    const scope = values.scope === undefined ? undefined : readChoice("--scope", values.scope, SCOPES);

    let root: string | undefined;
    try {
      root = requireRoot(findCheckout(process.cwd())?.root);
      const previous = readSoundPolicy(root);
      const base = makePolicy(previous, preset, server);
      if (values.login && !base.server) throw new UsageError("--login needs a server. Add --server URL.");
      const native = await offerNativeEntries(root, previous, base, values["adopt-native"]);
      const { policy, hint } = await offerGates(root, native.policy, values.gates);
      const installed = install(root, previous, policy, scope);
      print(...native.hint, ...hint);
      const project = openProject(root);
      if (values.login && project.origin && !(await isLoggedIn(project.origin))) {
        await logIn(project.origin, { allowsHttp: values["allow-http"] });
      }
      await connectProject(project);
      const loggedIn = findLogin(project.origin) !== undefined;
      if (!loggedIn) {
        const url = project.origin ? "" : " URL";
        print(`Nothing is sent until you run: ${ownCommand(installPaths(root).bundle)} login${url}`);
      }
      report(values.json, { root, ...installed, server: project.origin, loggedIn });
    } finally {
      removeStrayCopy(root);
    }
  },
};

/** An existing policy keeps its rules. A preset that is asked for sets only the built-ins' stages. */
function makePolicy(
  previous: Policy | undefined,
  preset: Preset | undefined,
  server: string | undefined,
): Policy {
  if (!previous) return presetPolicy(preset ?? "observe", server);
  const stages = preset ? presetPolicy(preset).rules : [];
  const policy = stages.reduce((current, { id, stage }) => withStage(current, id, stage), previous);
  return server ? { ...policy, server } : policy;
}

function install(root: string, previous: Policy | undefined, policy: Policy, wanted: Scope | undefined) {
  // Every file is read first, so that one which does not parse stops this before anything has changed.
  const installed = ProjectSettings.findAll(root);
  const scope = wanted ?? installed[0]?.scope ?? "project";
  const settings = new ProjectSettings(root, scope);
  const others = installed.filter(({ file }) => file.path !== settings.file.path);
  if (scope === "user") openUserSettings();

  writeRecorderFiles(root);
  refreshOwnCopy(root);
  updatePolicyFile(root, policy);
  const { removed } = applyToAll([settings, ...others], previous, policy);
  const scopes = [scope, ...others.map((other) => other.scope)];
  setExcludedFromGit(root, !scopes.includes("project"));
  setUserScope(root, scopes.includes("user"));
  if (scope === "user") addPersonalEntry();
  else if (installed.some((each) => each.scope === "user")) removeUnusedPersonalEntry();

  const enforced = policy.rules.filter(({ stage }) => stage === "block" || stage === "ask").length;
  print(
    `Hookline is installed in ${root}, with ${countOf(policy.rules.length, "rule")} (${enforced} enforced).`,
    scope === "project"
      ? "Commit .claude/settings.json and .claude/hookline/ to share it with your team."
      : "It is yours alone: git ignores its files.",
    ...describeEntryChanges({ added: [], removed, kept: [] }),
  );
  return { scope, rules: policy.rules.length, enforced, gates: policy.gates?.length ?? 0 };
}

async function isLoggedIn(origin: string): Promise<boolean> {
  const login = findLogin(origin);
  if (!login) return false;
  const isRefused = await new Api(login).identify().then(
    () => false,
    (error) => hasStatus(error, 401),
  );
  if (!isRefused && !process.env.HOOKLINE_DSN) addPersonalEntry();
  return !isRefused;
}

/** The dashboard's command downloads this file to the current folder, which may not be a repository's root. */
function removeStrayCopy(root: string | undefined): void {
  const folder = realPath(process.cwd());
  const here = installPaths(folder);
  const isStray = BUNDLE_PATH === here.bundle && folder !== root && !statOf(here.policy);
  if (!isStray) return;
  remove(here.bundle);
  attempt(() => [here.folder, dirname(here.folder)].forEach((path) => rmdirSync(path)));
}
