import type { CallRecord } from "@/core/events/schema";
import { defineTable } from "@/core/shell";

/** No option of these writes a file, prints a file's text or runs a program that the arguments name. */
const WITH_ANY_ARGUMENTS = new Set(
  `ls, pwd, whoami, id, uname, nproc, df, stat, basename, dirname, realpath, readlink,
  git status, git rev-parse, git ls-tree, git merge-base, git describe, git show-ref, git check-ignore, git worktree list,
  gh pr view, gh pr list, gh pr status, gh pr checks, gh pr diff, gh issue view, gh issue list, gh issue status,
  gh run list, gh run view, gh release list, gh release view, gh repo view, gh workflow list, gh workflow view,
  docker ps, docker images, docker version`.split(/,\s+/),
);

const GIT_VIEW =
  /^(?:--(?:oneline|stat|name-only|name-status|cached|staged|graph|decorate|all)|-n|-?\d+|HEAD(?:~\d*)?)$/;

/** Some option of these does (`git diff --output`, `git branch -D`), so only a whole line of known words is allowed. */
const findSafeArgument = defineTable({
  "git log, git diff, git show": GIT_VIEW,
  "git branch": /^(?:-a|-r|-vv?|--all|--list|--show-current)$/,
  "git remote": /^-v$/,
  "git tag": /^(?:-l|--list)$/,
  "git stash list, git ls-files, go version, npm outdated, pnpm outdated": /(?!)/,
  "npm ls, pnpm ls, pnpm list": /^--(?:depth=\d+|json)$/,
  "docker compose ps": /^(?:-a|--all)$/,
});

/** The native entry that would have spared the prompt for this call, if it only reads. */
export function findAllowEntry({
  tool,
  target: line = "",
  facts = {},
  runs = [],
  matches = [],
}: CallRecord): string | undefined {
  const [run] = runs;
  const isFlagged = matches.length > 0 || facts.builtins || facts.writes || facts.isCut || facts.judged;
  if (tool !== "Bash" || !run || isFlagged || facts.commands?.length !== 1 || /[$`<>;&\n]/.test(line))
    return undefined;
  // An entry matches the text as typed, so `git -C web status` is not spared by `git status *`.
  if (!`${line} `.startsWith(`${run.family} `)) return undefined;
  if (WITH_ANY_ARGUMENTS.has(run.family)) return `Bash(${run.family} *)`;
  const safe = findSafeArgument(run.family);
  const args = line.split(" ").slice(run.family.split(" ").length);
  return safe && line.length <= 100 && args.every((arg) => safe.test(arg)) ? `Bash(${line})` : undefined;
}
