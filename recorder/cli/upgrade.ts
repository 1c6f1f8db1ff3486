import { spawnSync } from "node:child_process";
import { readPolicy } from "@/core/policy";
import { readOwnBundle } from "../install/recorder-files";
import { readText, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { installPaths } from "../project/install-paths";
import type { Api } from "../sender/api";
import { printError } from "./terminal";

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
  const download = privatePath("download", "hookline.mjs");
  writePrivate(download, await api.downloadRecorder());
  printError("This policy needs a newer recorder. Installing the server's.");

  const env = { ...process.env, HOOKLINE_UPGRADED: "1" };
  const installed = spawnSync(process.execPath, [download, "init"], {
    cwd: root,
    env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  if (installed.status !== 0) return 1;
  return (
    spawnSync(process.execPath, [download, "pull", ...args], { cwd: root, env, stdio: "inherit" }).status ?? 1
  );
}
