import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { GitStep } from "@/core/gates";
import { attempt } from "../errors";
import { remove } from "../machine/files";
import { findCheckout } from "../project/checkout";

/**
 * A gate runs before `git add . && git commit`, where a scanner of staged changes would find none and pass.
 * This gives `work` the variables under which git shows a copy of the index, as the commit will have it.
 */
export async function withStagedIndex<Result>(
  root: string,
  steps: GitStep[],
  work: (env: Record<string, string>) => Promise<Result>,
): Promise<Result> {
  const checkout = findCheckout(root);
  if (!checkout || !steps.some(({ staging }) => staging)) return work({});
  const scratch = mkdtempSync(join(tmpdir(), "hookline-index-"));
  const env = { GIT_INDEX_FILE: join(scratch, "index") };
  try {
    // By the index's time git knows which files may have changed within its last second. A new repository has none.
    attempt(() =>
      cpSync(join(checkout.gitFolder, "index"), env.GIT_INDEX_FILE, { preserveTimestamps: true }),
    );
    const add = (cwd: string, args: string[]) =>
      spawnSync("git", ["add", ...args], {
        cwd,
        env: { ...process.env, ...env },
        timeout: 5000,
        windowsHide: true,
      }).status === 0;
    // An argument that only running the line would tell may stand for any file.
    if (steps.some(({ folder, staging }) => staging && !add(folder, staging))) add(root, ["-A"]);
    return await work(env);
  } finally {
    remove(scratch);
  }
}
