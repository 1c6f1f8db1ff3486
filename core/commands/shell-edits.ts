import type { Call, Touch } from "../calls/call";
import { EVENT_LIMITS, type Outcome, type TreeChange } from "../events/schema";
import { isInRepo } from "../paths";
import { ELLIPSIS, isAmong, type Command } from "../shell";
import type { CommandRun } from "./check-results";
import { readFamily } from "./family";

export const NOT_SOURCE =
  /(?:^|\/)(?:node_modules|\.git|\.venv|venv|__pycache__|\.\w*cache|\.next|dist|coverage|logs|\.?tmp)(?:\/|$)|(?<!(?:^|\/)src\/(?:.*\/)?)(?<![^/])(?:build|target|out)(?:\/|$)|\.(?:log|out|err|tmp|bak|orig|new|diff|patch|pid|o|a|so|class|jar|pyc|tsbuildinfo|zip|tgz|gz)$|(?<!requirements[\w-]*|CMakeLists)\.txt$/;

const FORMATTER =
  /^(?:prettier|oxfmt|black|isort|gofmt|goimports|rustfmt|clang-format|biome)\b|[ :](?:format|fmt|fix)$/;
const UPDATER =
  /^git (?:pull|merge|rebase|cherry-pick|revert|apply|am)$|^(?:npm|pnpm|yarn|bun|pip|uv|uv pip|poetry|cargo|bundle) (?:install|ci|add|remove|uninstall|update|upgrade|sync)$|^go (?:get|mod tidy)$|[ :](?:generate|codegen|gen)$|^(?:patch|jscodeshift)$/;

/** How a command changes files that it does not name. */
function readTreeChange(command: Command): TreeChange | undefined {
  const { name, rest } = readFamily(command);
  const words = rest.map(({ text }) => text);
  const has = (list: string) => words.some((word) => isAmong(word, list));
  if (name === "git stash") return "stash";
  if (isAmong(name.replace("git stash ", "-"), "-pop -apply")) return "unstash";
  if (name === "git reset") return has("--hard") ? "discard" : undefined;
  if (/^git (?:checkout|restore|switch)$/.test(name)) {
    if (has("-b -B -c -C --staged")) return undefined;
    if (has(".")) return "discard";
    return name === "git restore" || has("--") || words.some((word) => /\.[a-z]+$/.test(word))
      ? "rewrite"
      : "update";
  }
  if (UPDATER.test(name)) return has("--check --dry-run") ? undefined : "update";
  const isRewriting = has("--fix --write --updateSnapshot") || (has("-u") && /jest|vitest| test$/.test(name));
  return isRewriting || (FORMATTER.test(name) && !has("--check -l")) ? "rewrite" : undefined;
}

function isSourceEdit(
  { effect, path, absolute, isGlob, isGuess, isPrivate, command }: Touch,
  { place }: Call,
) {
  const isCopy = effect === "create" && isAmong(command?.program, "cp mv git");
  if (!isCopy && !isAmong(effect, "write remove")) return false;
  if (isGlob || isGuess || path === "" || path.includes(ELLIPSIS) || !isInRepo(path)) return false;
  const kind = place.kindOf?.(absolute);
  // A script's text is not kept, so a path from it counts only if it is a file of the repository.
  return kind !== "folder" && (!isPrivate || kind === "file") && !NOT_SOURCE.test(path);
}

/** What a finished line did to the repository's source. Marks the checks that ran before it did so. */
export function readShellEdits(
  call: Call,
  runs: CommandRun[],
  hasFailed: boolean,
): Pick<Outcome, "editedPaths" | "treeChanges" | "isNewFile"> {
  const { commands } = call;
  const checks = runs.filter(({ check }) => check);
  const stoppedAt = runs.find(({ result, command }) => result === "failed" && command.mayFailLine)?.command;
  const hasRun = (command: Command | undefined) =>
    !hasFailed ||
    !command?.mayFailLine ||
    !stoppedAt ||
    commands.indexOf(command) < commands.indexOf(stoppedAt);

  const changes = new Map<Command, TreeChange>();
  for (const command of commands.filter(({ isWrapper }) => !isWrapper)) {
    const change = readTreeChange(command);
    // `eslint --fix` has rewritten files even if it then failed.
    if (change && (hasRun(command) || command === stoppedAt)) changes.set(command, change);
  }
  const touches = call.touches.filter((touch) => {
    const { command } = touch;
    const isByProduct =
      checks.some((run) => run.command === command) || (command && changes.get(command) === "rewrite");
    return !isByProduct && hasRun(command) && isSourceEdit(touch, call);
  });
  // A file that the line both wrote and removed was scratch.
  const pathsOf = (isRemoved: boolean) =>
    new Set(touches.filter(({ effect }) => (effect === "remove") === isRemoved).map(({ path }) => path));
  const [removed, written] = [pathsOf(true), pathsOf(false)];
  const paths = [...written, ...removed].filter((path) => !(removed.has(path) && written.has(path)));

  const changers = new Set([...changes.keys(), ...touches.map(({ command }) => command)]);
  const firstChange = changers.has(undefined) ? -1 : commands.findIndex((command) => changers.has(command));
  for (const run of checks) if (commands.indexOf(run.command) < firstChange) run.isBeforeEdits = true;
  return {
    ...(paths.length > 0 && { editedPaths: paths.slice(0, EVENT_LIMITS.items) }),
    ...(paths.length === 1 && /\bcat\b[^|;&\n]*(?<!>)>(?!>)/.test(call.line ?? "") && { isNewFile: true }),
    ...(changes.size > 0 && { treeChanges: [...new Set(changes.values())] }),
  };
}
