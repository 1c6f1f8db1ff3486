import { relative } from "node:path";
import { digest } from "@/core/claude-code";
import { attempt } from "../errors";
import { claimFile, statOf } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import type { Project } from "../project/project";

/** A repository's worktrees share one mark. Another policy somewhere below its root has its own. */
function markOf({ root, checkout }: Project): string {
  return privatePath(
    "trusted",
    checkout ? digest(checkout.commonFolder, relative(checkout.root, root)) : digest(root),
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
