import { spawnSync } from "node:child_process";
import { isOlderVersion } from "@/core/machine-report";
import { readPolicy } from "@/core/policy";
import { readBuildOf } from "../build";
import { readOwnBundle } from "../install/recorder-files";
import { readText, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { installPaths } from "../project/install-paths";
import { Api } from "../sender/api";
import { type Command, readArgs, requireProject } from "./command";
import { requireLogin } from "./connect";
import { printError, report } from "./terminal";

const DOWNLOAD = privatePath("download", "hookline.mjs");

export const upgrade: Command = {
  usage: "[--force] [--json]",
  summary: "Replace this repository's recorder with the server's. The policy is kept.",
  async run(args) {
    const { values } = readArgs(args, { force: { type: "boolean" }, json: { type: "boolean" } });
    const project = requireProject();
    // What is downloaded gets run, so it comes only from a server that the person has chosen to trust.
    const bundle = await new Api(requireLogin(project)).downloadRecorder();
    const installed = readText(installPaths(project.root).bundle);
    const [from, to] = [readBuildOf(installed), readBuildOf(bundle)];
    if (from && to && isOlderVersion(to.version, from.version) && !values.force)
      throw new Error(
        `The server's recorder, ${to.version}, is older than this repository's, ${from.version}. Upgrade the server, or add --force.`,
      );
    install(project.root, bundle);
    const isChanged = bundle !== installed;
    const name = `${to?.version} (${to?.build})`;
    report(values.json, { from, to, isChanged }, [
      isChanged
        ? `The recorder is now ${name}. Commit .claude/settings.json and .claude/hookline/ to upgrade your team.`
        : `The recorder is already the server's, ${name}.`,
    ]);
  },
};

/** Whether this recorder, or the repository's, fails to understand all of a policy. */
export function needsUpgrade(root: string, policy: unknown): boolean {
  if (readPolicy(policy).problems.length > 0) return true;
  const { bundle } = installPaths(root);
  const installed = readText(bundle);
  if (installed === undefined || installed === readOwnBundle()) return false;
  return (
    spawnSync(process.execPath, [bundle, "validate", "-"], { input: JSON.stringify(policy) }).status !== 0
  );
}

/** Installs the server's recorder, which then does the pull. Gives its exit code. */
export async function upgradeAndPull(root: string, api: Api, args: string[]): Promise<number> {
  if (process.env.HOOKLINE_UPGRADED)
    throw new Error("The server's own recorder cannot read its policy. Nothing was pulled.");
  const bundle = await api.downloadRecorder();
  printError("This policy needs a newer recorder. Installing the server's.");
  install(root, bundle);
  return runDownload(root, ["pull", ...args], "inherit");
}

/** Only the new recorder knows its launcher and its entries in the settings, so it installs itself. */
function install(root: string, bundle: string): void {
  writePrivate(DOWNLOAD, bundle);
  if (runDownload(root, ["init"], "ignore") !== 0) throw new Error("The server's recorder did not install.");
}

function runDownload(root: string, args: string[], stdio: "inherit" | "ignore"): number {
  const env = { ...process.env, HOOKLINE_UPGRADED: "1" };
  return (
    spawnSync(process.execPath, [DOWNLOAD, ...args], { cwd: root, env, stdio: [stdio, stdio, "inherit"] })
      .status ?? 1
  );
}
