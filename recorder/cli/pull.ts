import * as v from "valibot";
import { hashPolicy, type Policy, readPolicy } from "@/core/policy";
import type { PublishedPolicy } from "@/core/protocol";
import { backUpPolicy, type PolicyFile, readPolicyFile, updatePolicyFile } from "../install/policy-file";
import { describeKept, ProjectSettings } from "../install/project-settings";
import { writeRecorderFiles } from "../install/recorder-files";
import { statOf } from "../machine/files";
import { installPaths } from "../project/install-paths";
import type { Project } from "../project/project";
import { Api } from "../sender/api";
import { type Command, readArgs, requireProject } from "./command";
import { describeUpload, requireLogin } from "./connect";
import { describeChanges, listNewAllowed } from "./policy-changes";
import { confirm, printError, report } from "./terminal";
import { needsUpgrade, upgradeAndPull } from "./upgrade";

export const pull: Command = {
  usage: "[--check] [--accept-gates] [--force] [--json]",
  summary: "Write the latest published policy into the repository.",
  async run(args) {
    const flag = { type: "boolean" } as const;
    const { values } = readArgs(args, { check: flag, "accept-gates": flag, force: flag, json: flag });
    const project = requireProject();
    const { root } = project;
    const api = new Api(requireLogin(project));
    const file = readPolicyFile(root);
    const upload = describeUpload(project);

    let published = await api.getPolicy(upload.repo.key);
    if (!published && values.check)
      throw new Error("This policy has never been published. Run: hookline pull");
    published ??= await api.uploadPolicy(upload);
    const isEdited = hasLocalEdits(file, published);
    if (values.check) return reportCheck(project, published, isEdited, values.json);

    if (needsUpgrade(root, published.policy)) return upgradeAndPull(root, api, args);
    // The same server may go by several addresses, and logins are for the one that is written here.
    const next: Policy = {
      format: 1,
      rules: [],
      ...readPolicy(published.policy).policy,
      server: project.policy?.server,
    };
    const changes = describeChanges(file?.policy, next);
    if (isEdited && !values.force) {
      await api.uploadPolicy(upload).catch(() => {});
      await agree(
        [
          `The policy here has edits that were never published. Version ${published.version} would change:`,
          ...changes,
        ],
        "Replace them?",
        "Make the same edits on the dashboard's Policy page, or replace them with: hookline pull --force",
      );
    }
    const shown = describeNewPowers(file?.policy, next);
    if (values["accept-gates"]) shown.forEach(printError);
    else if (shown.length > 0)
      await agree(shown, "Accept them?", "To accept them, run: hookline pull --accept-gates");

    const { backup, kept } = write(root, file, next, isEdited);
    report(
      values.json,
      { version: published.version, changes: changes.map((line) => line.trim()), backup, kept },
      [
        changes.length > 0
          ? `Pulled version ${published.version}:`
          : `The policy is at version ${published.version}.`,
        ...changes,
        ...kept.map(describeKept),
        ...(backup ? [`The file that it replaced is in ${backup}.`] : []),
        ...(changes.length > 0
          ? ["It applies here from the next call. Commit .claude/ to give it to your team."]
          : []),
      ],
    );
  },
};

/** Going back by hand to what an older version said is an edit too, so a file is held to the version it names. */
function hasLocalEdits(file: PolicyFile | undefined, { hashes }: PublishedPolicy): boolean {
  if (!file?.policy || file.problems.length > 0) return true;
  const hash = hashPolicy(file.policy);
  const named = hashes[(file.policy.version ?? 0) - 1];
  return hash !== hashes.at(-1) && (named ? hash !== named : !hashes.includes(hash));
}

function reportCheck(
  { hash }: Project,
  { version, hashes }: PublishedPolicy,
  isEdited: boolean,
  asJson?: boolean,
) {
  const status = isEdited ? "edited" : hash === hashes.at(-1) ? "current" : "behind";
  const lines = {
    edited: "The policy here has edits that were never published.",
    behind: `Warning: version ${version} is published, and this is older. Run: hookline pull`,
    current: `The policy is at version ${version}, the latest.`,
  };
  report(asJson, { status, version }, [lines[status]]);
  return isEdited ? 1 : 0;
}

/** The backup is the path of a copy of the old file, if anything in it is lost: edits, comments or layout. */
function write(root: string, file: PolicyFile | undefined, next: Policy, isEdited: boolean) {
  const installs = ProjectSettings.findAll(root);
  if (installs.length === 0) installs.push(new ProjectSettings(root, "project"));
  const { bundle, launcher } = installPaths(root);
  if (!statOf(bundle) || !statOf(launcher)) writeRecorderFiles(root);
  // Where no copy of the edits can be made, they are not replaced.
  const backup = file && isEdited ? backUpPolicy(file) : undefined;
  const { isRewritten } = updatePolicyFile(root, next);
  return {
    backup: backup ?? (file && isRewritten ? backUpPolicy(file) : undefined),
    kept: installs.flatMap((settings) => settings.apply(file?.policy, next)),
  };
}

/** What a version would let happen with nobody asked: gates' commands, and calls that skip their prompt. */
function describeNewPowers(before: Policy | undefined, after: Policy): string[] {
  const section = (heading: string, items: string[]) =>
    items.length > 0 ? [heading, ...items.map((item) => `  ${item}`)] : [];
  const known = listGateCommands(before);
  const commands = listGateCommands(after).filter((command) => !known.includes(command));
  const allowed = listNewAllowed(before, after).map((entry) => JSON.stringify(entry));
  return [
    ...section("This version runs new commands on every teammate's machine:", commands),
    ...section("This version lets new calls run without a prompt on every teammate's machine:", allowed),
  ];
}

const gateSchema = v.object({ run: v.unknown(), cwd: v.optional(v.unknown()) });

function listGateCommands(policy: Policy | undefined): string[] {
  return (policy?.gates ?? [])
    .filter((gate) => v.is(gateSchema, gate))
    .map(({ run, cwd }) => JSON.stringify(run) + (cwd === undefined ? "" : ` in ${JSON.stringify(cwd)}`));
}

async function agree(lines: string[], question: string, otherwise: string): Promise<void> {
  lines.forEach(printError);
  if (!(await confirm(question))) throw new Error(`Nothing was changed. ${otherwise}`);
}
