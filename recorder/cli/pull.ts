import { type Policy, readPolicy } from "@/core/policy";
import { fetchBriefing } from "../gates/briefing";
import { applyToAll, describeEntryChanges } from "../install/native-entries";
import { refreshOwnCopy } from "../install/own-copy";
import { backUpPolicy, readPolicyFile, updatePolicyFile } from "../install/policy-file";
import { writeRecorderFiles } from "../install/recorder-files";
import { statOf } from "../machine/files";
import { findLogin } from "../machine/logins";
import { ownCommand } from "../machine/own-command";
import { installPaths } from "../project/install-paths";
import { compareWithPublished, HOW_TO_ADOPT } from "../project/policy-status";
import { rememberPolicy } from "../project/policy-store";
import { openProject, type Project } from "../project/project";
import { Api } from "../sender/api";
import { type Command, readArgs, requireProject } from "./command";
import { describeUpload, requireLogin } from "./connect";
import { describeChanges, listNewAllowed } from "./policy-changes";
import { checkPull, describeMistakes, findInstalls } from "./pull-check";
import { confirm, printError, report } from "./terminal";
import { needsUpgrade, upgradeAndPull } from "./upgrade";

export const pull: Command = {
  usage: "[--check] [--accept-gates] [--force] [--json]",
  summary: "Write the latest published policy into the repository.",
  async run(args) {
    const flag = { type: "boolean" } as const;
    const { values } = readArgs(args, { check: flag, "accept-gates": flag, force: flag, json: flag });
    const project = requireProject();
    if (values.check) return checkPull(project, values.json);
    const { root, policy, problems } = project;
    const isSound = policy !== undefined && problems.length === 0;
    const mistakes = describeMistakes(project);
    // The mistake may be what hides the server's address.
    if (!isSound && !findLogin(project.origin)) throw new Error(mistakes.join("\n"));
    const api = new Api(requireLogin(project));
    const upload = describeUpload(project);

    let published = await api.getPolicy(upload.repo.key);
    if (!published && !isSound) throw new Error(mistakes.join("\n"));
    published ??= await api.uploadPolicy(upload);
    const isEdited = !isSound || compareWithPublished(policy, published) === "edited";

    if (needsUpgrade(root, published.policy)) return upgradeAndPull(root, api, args);
    // The same server may go by several addresses, and logins are for the one that is written here.
    const next: Policy = {
      format: 1,
      rules: [],
      ...readPolicy(published.policy).policy,
      server: policy?.server,
    };
    const changes = describeChanges(policy, next);
    const hookline = ownCommand();
    if (!isSound && !values.force) {
      await agree(
        mistakes,
        `Replace it with version ${published.version}?`,
        `Mend it, or replace it with: ${hookline} pull --force`,
      );
    } else if (isEdited && !values.force) {
      await api.uploadPolicy(upload).catch(() => {});
      await agree(
        [
          `The policy here has an edit that was never published. Version ${published.version} would change:`,
          ...changes,
        ],
        "Replace it?",
        `To keep the edit, ${HOW_TO_ADOPT} and pull again. To drop it, run: ${hookline} pull --force`,
      );
    }
    const shown = describeNewPowers(policy, next);
    if (values["accept-gates"]) shown.forEach(printError);
    else if (shown.length > 0) {
      const flags = `${values.force ? "--force " : ""}--accept-gates`;
      await agree(shown, "Accept them?", `To accept them, run: ${hookline} pull ${flags}`);
    }

    const { backup, entries } = write(project, next, isEdited);
    await fetchBriefing(openProject(root));
    const isChanged = changes.length + entries.added.length + entries.removed.length > 0;
    report(
      values.json,
      { version: published.version, changes: changes.map((line) => line.trim()), backup, ...entries },
      [
        changes.length > 0
          ? `Pulled version ${published.version}:`
          : `The policy is at version ${published.version}.`,
        ...changes,
        ...describeEntryChanges(entries),
        ...(backup ? [`The file that it replaced is in ${backup}.`] : []),
        ...(isChanged
          ? ["It applies here from the next call. Commit .claude/ to give it to your team."]
          : []),
      ],
    );
  },
};

/** The backup is the path of a copy of the old file, if anything in it is lost: edits, comments or layout. */
function write({ root, policy }: Project, next: Policy, isEdited: boolean) {
  const file = readPolicyFile(root);
  const installs = findInstalls(root);
  const { bundle, launcher } = installPaths(root);
  if (!statOf(bundle) || !statOf(launcher)) writeRecorderFiles(root);
  refreshOwnCopy(root);
  // Where no copy of the edits can be made, they are not replaced.
  const backup = file && isEdited ? backUpPolicy(file) : undefined;
  const { isRewritten } = updatePolicyFile(root, next);
  rememberPolicy(openProject(root));
  return {
    backup: backup ?? (file && isRewritten ? backUpPolicy(file) : undefined),
    entries: applyToAll(installs, policy, next),
  };
}

/** What a version would let happen with nobody asked: gates' commands, rewrites, and calls that skip their prompt. */
function describeNewPowers(before: Policy | undefined, after: Policy): string[] {
  const section = (heading: string, items: string[]) =>
    items.length > 0 ? [heading, ...items.map((item) => `  ${item}`)] : [];
  const known = listGateCommands(before);
  const commands = listGateCommands(after).filter(
    (command) => !known.includes(command) && !known.includes(command.replace(/ \(off\)$/, "")),
  );
  const allowed = listNewAllowed(before, after).map((entry) => JSON.stringify(entry));
  const knownRewrites = listRewrites(before);
  const rewrites = listRewrites(after).filter((rewrite) => !knownRewrites.includes(rewrite));
  return [
    ...section("This version changes agents' commands on every teammate's machine:", rewrites),
    ...section("This version runs new commands on every teammate's machine:", commands),
    ...section("This version lets new calls run without a prompt on every teammate's machine:", allowed),
  ];
}

function listRewrites(policy: Policy | undefined): string[] {
  return (policy?.rules ?? []).flatMap(({ id, rewrite = {} }) =>
    Object.entries(rewrite).map(([from, to]) => `${id}: "${from}" becomes "${to}"`),
  );
}

/** A gate that is `off` is listed too, as off: switching it on is then a change. */
function listGateCommands(policy: Policy | undefined): string[] {
  return (policy?.gates ?? []).flatMap(({ run, file, prompt, cwd, stage }) => {
    const action = run ?? file ?? prompt;
    if (action === undefined) return [];
    const verb = run ? "" : file ? "gives the model the file " : "asks a model ";
    return (
      verb +
      JSON.stringify(action) +
      (cwd ? ` in ${JSON.stringify(cwd)}` : "") +
      (stage === "off" ? " (off)" : "")
    );
  });
}

async function agree(lines: string[], question: string, otherwise: string): Promise<void> {
  lines.forEach(printError);
  if (!(await confirm(question))) throw new Error(`Nothing was changed. ${otherwise}`);
}
