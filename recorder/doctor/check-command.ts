import { displayPath, type Place } from "@/core/paths";
import { readLine } from "@/core/shell";
import { attempt } from "../errors";
import { readText, statOf } from "../machine/files";
import { quote } from "../machine/own-command";
import { type CommandHandler, isOurs, type ScopeFile } from "./client-settings";
import { fault, type Finding, found, warning } from "./finding";
import { isUnrunnable, listNeeded, listScripts, type Script, statScript } from "./scripts";

const MAX_SCRIPT_BYTES = 256 * 1024;

/** Blog posts use these, and Claude Code sets none. A use with a default is no mistake. */
const INVENTED_VARIABLE =
  /(?:\$\{?|\benv(?:iron)?(?:\.get)?[.[(]["']?|getenv\(["'])(CLAUDE_(?:FILE_PATHS?|TOOL_(?:INPUT|OUTPUT|NAME)\w*))\b(?!:?-[^}])/;
const MANAGES_WORKTREES = /worktree\W+(?:add|remove|prune)|worktree_?path|\b(?:svn|jj|hg|p4|clone|rsync)\b/i;

interface Surroundings {
  place: Place;
  file: ScopeFile;
  /** The names that settings put into each hook's environment. */
  variables: string[];
}

/** Reads a command hook, and the scripts that it names, without running either. */
export function checkCommand(handler: CommandHandler, { place, file, variables }: Surroundings): Finding[] {
  if (isOurs(handler)) return found(checkEvent(handler, file, ""));
  if (handler.shell === "powershell") return [];
  const { command, args } = handler;
  const words = [command, ...(args ?? [])].map((word) =>
    word.replaceAll("${CLAUDE_PROJECT_DIR}", place.root),
  );
  const unexpanded =
    args &&
    words.find(
      (word, index) =>
        /^(?:-[\w-]+=)?(?:~\/|\$\{?[A-Z_]{3,}\}?(?:\/|$))/.test(word) &&
        !/^-\w*[ce]$/.test(words[index - 1] ?? ""),
    );
  if (unexpanded) {
    const advice =
      'With "args", only ${CLAUDE_PROJECT_DIR} is. Use that, or put the whole line in "command".';
    return [fault("unexpanded-args", `${unexpanded} is not expanded. ${advice}`)];
  }

  const line = args ? words.map((word) => quote(word)).join(" ") : command;
  const { commands } = readLine(line, place);
  const scripts = commands.flatMap((each) => listScripts(each, place));
  const code = [line, ...scripts.map(({ path }) => readScript(path))].join("\n");
  const variable = INVENTED_VARIABLE.exec(code)?.[1];
  const unquoted = args ? "" : line.replace(/'[^']*'|"(?:\\.|[^"\\])*"/g, '""');
  const bashism = /(?:^|[;&|(]|\b(?:if|then|do)\s)\s*(\[\[|source)\s|(<<<|<\()/.exec(unquoted);
  return found(
    checkEvent(handler, file, code),
    ...listNeeded(line, commands)
      .flatMap((each) => listScripts(each, place))
      .map((script) => checkScript(script, handler, place)),
    variable &&
      !variables.includes(variable) &&
      !code.includes(`${variable}=`) &&
      fault(
        "no-such-variable",
        `Claude Code does not set $${variable}. Read the JSON on stdin: jq -r .tool_input.file_path`,
      ),
    !!bashism &&
      warning(
        "needs-bash",
        `Hooks run in /bin/sh, which on Debian and Ubuntu has no ${bashism[1] ?? bashism[2]}. Move the line into a bash script.`,
      ),
    /(?:cat +|< *|(?:open|readFileSync)\()["']?\/dev\/stdin/.test(code) &&
      warning(
        "dev-stdin",
        "A hook's input is a socket, so on Linux /dev/stdin does not open. Read descriptor 0.",
      ),
  );
}

/** A hook on these events takes the place of what Claude Code does, which a logger is not written for. */
function checkEvent({ event, command }: CommandHandler, { handlers }: ScopeFile, code: string) {
  const isForWorktrees = event.startsWith("Worktree");
  if (isForWorktrees ? MANAGES_WORKTREES.test(code) : event !== "MessageDisplay") return undefined;
  const isCatchAll = handlers.some(
    (other) => other.type === "command" && other.command === command && /Tool|Session|Stop/.test(other.event),
  );
  if (!isForWorktrees && !isCatchAll) return undefined;
  const effect = isForWorktrees
    ? "replaces git's, so one that only listens breaks --worktree"
    : "runs for all text that is shown, and can replace it";
  return (isForWorktrees && isCatchAll ? fault : warning)(
    "replaces-default",
    `A hook on ${event} ${effect}. Remove it, unless it is meant to.`,
  );
}

function checkScript(script: Script, { event }: CommandHandler, place: Place): Finding | undefined {
  const { path, runner } = script;
  const shown = displayPath(path, place);
  if (!statScript(script)) {
    const blocks = /^(?:sh|dash|python[\d.]*)$/.test(runner ?? "") && BLOCKED_BY_EXIT_2[event];
    const effect = blocks ? `${runner} exits 2, which blocks every ${blocks}` : "this hook does nothing";
    return fault("script-missing", `${shown} does not exist, so ${effect}. Restore it, or remove the hook.`);
  }
  return isUnrunnable(script)
    ? fault(
        "script-not-executable",
        `${shown} cannot be run, so this hook does nothing. Run: chmod +x ${quote(path)}`,
      )
    : undefined;
}

const BLOCKED_BY_EXIT_2: Record<string, string> = {
  PreToolUse: "matching call",
  UserPromptSubmit: "prompt",
  Stop: "end of a turn",
};

/** Without its comments. A program that is not text, such as /usr/bin/env, gives nothing. */
function readScript(path: string): string {
  const stats = statOf(path);
  const text = stats?.isFile() && stats.size <= MAX_SCRIPT_BYTES ? attempt(() => readText(path)) : "";
  return !text || text.includes("\0") ? "" : text.replace(/^[ \t]*(?:#|\/\/).*/gm, "");
}
