import { dirname, join, relative, resolve } from "node:path";
import { digest } from "@/core/claude-code";
import { attempt } from "../errors";
import { claimFile, readText, realPath, statOf } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import type { Checkout } from "../project/checkout";
import type { Project } from "../project/project";

/** An unpacked archive's `.git` can name any clone. A real worktree is also named by that clone. */
function isGenuine({ root, gitFolder, commonFolder }: Checkout): boolean {
  const dotGit = join(root, ".git");
  if (commonFolder === dotGit) return true;
  const named = attempt(() => readText(join(gitFolder, "gitdir"))?.trim());
  const isListed = dirname(realPath(gitFolder)) === join(commonFolder, "worktrees");
  return isListed && !!named && join(realPath(dirname(resolve(gitFolder, named))), ".git") === dotGit;
}

/** A repository's worktrees share one mark. Another policy somewhere below its root has its own. */
function markOf({ root, checkout }: Project): string {
  return privatePath(
    "trusted",
    checkout && isGenuine(checkout)
      ? digest(checkout.commonFolder, relative(checkout.root, root))
      : digest(root),
  );
}

/**
 * Lets the person's own entry run this clone's gates. Any repository can name a server that they are logged in
 * to, so that is not enough: they have run `init` or `login` here, or Claude Code has run its hook.
 */
export function trustGates(project: Project): void {
  attempt(() => claimFile(markOf(project)));
}

export function areGatesTrusted(project: Project): boolean {
  return statOf(markOf(project)) !== undefined;
}
