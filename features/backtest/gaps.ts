import { REPO_PLACEHOLDER } from "@/core/claude-code/local-paths";
import { type CallFacts, EVENT_LIMITS } from "@/core/events/schema";
import { baseName } from "@/core/paths";
import { REDACTED } from "@/core/redaction";
import { ELLIPSIS, findInterpreter, isAmong, toolOf } from "@/core/shell";

/** What is stored of one call. */
export interface StoredCall {
  tool: string;
  target?: string | null | undefined;
  facts?: CallFacts | null | undefined;
  /** Where it ran, from the repository's root. */
  folder?: string;
}

/** A stored argument that may not be what the hook saw. */
export interface Gap {
  /** The start of it that is certain. */
  start: string;
  /** A secret or a heredoc's text, which is taken to be no flag and no subcommand. */
  isData: boolean;
}

export function findGap(word: string): Gap | undefined {
  if (word.startsWith("~") || word.startsWith(REPO_PLACEHOLDER)) return { start: "/", isData: false };
  const marks = [word.indexOf(REDACTED), word.indexOf(ELLIPSIS), word.search(/\$[\w{(@*#'"]|`|[<>]\(/)];
  const at = Math.min(...marks.filter((mark) => mark >= 0));
  return at === Infinity
    ? undefined
    : { start: word.slice(0, at), isData: at === marks[0] || word.includes("<<") };
}

/** Beside the interpreters: programs that take commands or paths from the text that they are given. */
const RUNS_TEXT = `sh bash zsh dash ksh ash fish cmd eval source . trap alias read mapfile readarray ssh su script watch
  xargs parallel tmux screen npx concurrently nodemon deno mongosh mongo manage.py rails artisan patch`;

const UNQUOTED_HEREDOC = /(?<!<)<<-?\s*\w/;
const SUBSTITUTION = /\$(?!REPO\b|\(cat <<)[\w{(]/;

/** Whether whole commands or paths may be missing from the facts, and not just the end of a message or a file's text. */
export function mayHideParts({ target, facts }: StoredCall): boolean {
  const { commands = [], reads = [], writes = [], isCut = false } = facts ?? {};
  if (commands.some(([program = ""]) => program.includes(REDACTED))) return true;
  if (!isCut) return false;
  const line = target ?? "";
  const isPastLimits =
    !line.includes(ELLIPSIS) ||
    Math.max(line.length, commands.flat().join("").length) > EVENT_LIMITS.command / 2 ||
    [commands, reads, writes, ...commands].some(({ length }) => length >= EVENT_LIMITS.items);
  if (isPastLimits || UNQUOTED_HEREDOC.test(line) || SUBSTITUTION.test(line)) return true;
  return commands.some(([program = "", ...args]) => {
    const tool = toolOf(program);
    if (isAmong(tool, RUNS_TEXT) || findInterpreter(tool)) return true;
    if (writes.some((path) => baseName(path) === program)) return true;
    // Double quotes can hold a substitution, but a long argument of these programs is a message.
    return (
      !isAmong(tool, "git gh glab") &&
      !line.includes(`${ELLIPSIS}'`) &&
      args.some((arg) => arg.includes(ELLIPSIS))
    );
  });
}

export function hasRedactedPath(paths: readonly string[] = []): boolean {
  return paths.some((path) => path.includes(REDACTED));
}
