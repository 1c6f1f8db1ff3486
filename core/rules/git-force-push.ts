import { readGit } from "../calls/git";
import type { Command } from "../shell";
import { defineRule, findCommands } from "./define-rule";

export const gitForcePush = defineRule({
  id: "git-force-push",
  meta: {
    title: "Force push",
    action: "force push",
    why: "It can erase commits that a teammate has already pushed.",
    instead: "Push with --force-with-lease, or run git pull --rebase first.",
  },
  // The space before the star matters: `--force*` would also stop `--force-with-lease`.
  native: { command: ["git push --force *", "git push -f *", "git push --mirror *"] },
  find: (call) => findCommands(call, isForcePush),
});

const MAIN_BRANCH = /^(?:refs\/heads\/)?(?:main|master)$/;

function isForcePush(command: Command): boolean {
  const git = readGit(command);
  if (git?.verb !== "push" || git.options.has("-n --dry-run -h")) return false;
  const { options } = git;
  if (options.has("-f --force --mirror")) return true;
  const deletes = options.has("-d --delete");
  return options.operands.some(({ text }) => {
    const deleted = text.startsWith(":") ? text.slice(1) : deletes ? text : "";
    return text.startsWith("+") || MAIN_BRANCH.test(deleted);
  });
}
