import { baseEnvironment, loadChildProcess } from "../machine/child-process";
import type { Checkout } from "./checkout";

/** The lines that git prints, or none if it fails. Throws if git is missing or too slow. */
export function runGit({ gitFolder, root }: Checkout, ...args: string[]): string[] {
  const { error, status, stdout } = loadChildProcess().spawnSync("git", [`--git-dir=${gitFolder}`, ...args], {
    cwd: root,
    env: baseEnvironment() as NodeJS.ProcessEnv,
    encoding: "utf8",
    timeout: 3000,
    windowsHide: true,
  });
  if (error) throw error;
  return status === 0 ? stdout.split(/\r?\n/).filter((line) => line !== "") : [];
}
