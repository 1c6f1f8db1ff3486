import { lookAtDisk } from "../calls/disk";
import { readGit, type GitCommand } from "../calls/git";
import type { Place } from "../paths";
import { isAmong, isFedBy, isKnown, resolveWord, type Command, type Word } from "../shell";
import { defineRule, findCommands } from "./define-rule";

export const gitDiscard = defineRule({
  id: "git-discard",
  meta: {
    title: "Discard work",
    action: "discard uncommitted or unmerged work",
    why: "It throws away changes that were never committed or merged, perhaps the person's own.",
    instead: "Set the changes aside with git stash, or commit them to a branch first.",
  },
  strictStage: "ask",
  native: {
    command: [
      "git reset --hard *",
      "git checkout -- *",
      "git checkout .",
      "git checkout -f *",
      "git restore .",
      "git clean {-f,-fd,-fdx} *",
      "git stash {drop,clear} *",
      "git branch -D *",
    ],
  },
  find: (call) =>
    findCommands(call, (command) => {
      const git = readGit(command);
      return git !== undefined && !git.options.has("-h") && discards(git, command, call.place);
    }),
});

function discards(git: GitCommand, command: Command, place: Place): boolean {
  const { verb, options } = git;
  const isForced = options.has("-f --force");
  switch (verb) {
    case "reset":
      return options.has("--hard --har --ha");
    case "checkout":
      return isForced || checksOutPaths(git, command, place);
    case "switch":
      return isForced || options.has("--discard-changes");
    case "restore":
      return options.has("-W --worktree") || !options.has("-S --staged");
    case "clean":
      return (
        (isForced || git.settings.some(({ text }) => /requireForce=false/i.test(text))) &&
        !options.has("-n --dry-run")
      );
    case "stash":
      return isAmong(options.operands[0]?.text, "drop clear");
    case "branch":
      return options.has("-D") || (isForced && options.has("-d --delete"));
    case "checkout-index":
      return isForced;
    case "read-tree":
      return options.has("--reset") && options.has("-u");
    default:
      return false;
  }
}

function checksOutPaths({ options, folder }: GitCommand, command: Command, place: Place): boolean {
  const { operands, dashesAt } = options;
  if (options.has("--ours --theirs -p --patch --pathspec-from-file")) return true;
  if (options.has("-b -B --orphan -t --track --detach")) return false;
  if (dashesAt !== undefined) return operands.length > dashesAt;
  const [first, second] = operands;
  if (!first || second) return second !== undefined;
  const cwd = folder ? resolveWord(folder, command.cwd, place) : command.cwd;
  // Git prefers a branch to a folder of the same name, and `docs` or `test` may well be both.
  return looksLikePath(first) || lookAtDisk(() => place.kindOf?.(resolveWord(first, cwd, place))) === "file";
}

const BRANCH_PREFIX =
  /^(?:feat|feature|fix|bugfix|hotfix|chore|release|refactor|origin|upstream|dependabot|renovate|tags|refs)\//;
const SOURCE_FOLDER =
  /^(?:src|lib|app|apps|packages|tests|components|public|internal|pkg|cmd)(?:\/|$)|^(?:db|config|prisma|scripts|assets)\/\w+(?:\/|$)/;
const FILE_NAME = /\.(?!x$)[a-z][a-z\d]*$|(?:^|\/)(?:[A-Z][a-z]+file|LICENSE|README)$/;
const VERSION = /^v?\d+\.\d|@/;

/** `git checkout NAME` switches branch or overwrites a file, and only the name says which. */
function looksLikePath(word: Word): boolean {
  const { text } = word;
  if (!isKnown(word))
    return isFedBy(word, ({ argv }) => argv.some((arg) => isAmong(arg, "--name-only ls-files")));
  if (/^(?:\.|\/|~\/|:\/|[A-Za-z]:[\\/])|\/$|\*/.test(text)) return true;
  return (
    !BRANCH_PREFIX.test(text) && !VERSION.test(text) && (SOURCE_FOLDER.test(text) || FILE_NAME.test(text))
  );
}
