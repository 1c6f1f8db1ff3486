import type { HereDoc, Redirection } from "unbash";
import type { Command, FileUse } from "./command";
import { expandParts, expandText, expandWord } from "./expand";
import { keepEnds, mayExpand, SHELL_LIMITS, type Context } from "./scope";
import { joinWords, literal, resolveWord, unknown, type Word } from "./word";

interface Redirects {
  stdin?: Word;
  /** Where standard output goes, if to a file. */
  stdout?: { target: Word; appends: boolean };
  files: FileUse[];
}

/** What reading a path would give, as far as the line itself says. */
export function contentOf(file: Word, context: Context): Word | undefined {
  if (/^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/.test(file.text)) return context.stdin;
  const { contents, place } = context.reader;
  const content = contents.get(file.text) ?? contents.get(resolveWord(file, context.scope.cwd, place));
  return content && mayExpand(context.reader, content.text.length) ? content : undefined;
}

/** A download that is saved first is no longer piped, so a file keeps its text but not where that came from. */
export function saveContent(file: Word, content: Word, appends: boolean, context: Context): void {
  const { contents, place } = context.reader;
  const path = resolveWord(file, context.scope.cwd, place);
  if (
    path.startsWith("/dev/") ||
    !mayExpand(context.reader, appends ? (contents.get(path)?.text.length ?? 0) : 0)
  )
    return;
  const earlier = appends ? contents.get(path) : undefined;
  contents.set(path, { ...(earlier ? joinWords([earlier, content]) : content), feeders: [] });
}

function readHereDoc({ body, delimiter, operator }: HereDoc, context: Context): Word {
  context.reader.steps += body.text.length / (delimiter?.quoted ? 10_000 : 100);
  const word = body.parts
    ? expandParts(body.parts, { ...context, visibleChars: 0 })
    : literal(delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])/g, "$1"));
  const text = operator === "<<-" ? word.text.replace(/^\t+/gm, "") : word.text;
  return { ...word, text, written: "", isPrivate: true };
}

export function readRedirects(nodes: readonly Redirection[], context: Context): Redirects {
  const redirects: Redirects = { files: [] };
  for (const node of keepEnds([...nodes], SHELL_LIMITS.args)) {
    context.reader.steps += 1 / 2;
    if (node.type === "HereDoc") redirects.stdin = readHereDoc(node, context);
    else if (!node.target) continue;
    else if (node.type === "HereString") redirects.stdin = expandText(node.target, context);
    else {
      for (const word of expandWord(node.target, context)) {
        if (node.operator.endsWith("&") && /^(?:\d+-?|-)$/.test(word.text)) continue;
        const isInput = node.operator.startsWith("<");
        redirects.files.push({ effect: isInput ? "read" : "write", word });
        if (isInput) redirects.stdin = contentOf(word, context) ?? unknown();
        else if (
          !node.descriptor ||
          (node.descriptor.type === "FileDescriptor" && node.descriptor.value === 1)
        ) {
          redirects.stdout = { target: word, appends: node.operator.endsWith(">>") };
        }
      }
    }
  }
  return redirects;
}

/** Runs `read` under the redirects, and gives what is left for the next command in the pipe. */
export function withRedirects(
  { stdin, stdout, files }: Redirects,
  context: Context,
  read: (context: Context) => { output: Word; command?: Command },
): Word {
  const { cwd } = context.scope;
  const { output, command } = read(stdin ? { ...context, stdin } : context);
  for (const file of files) context.reader.files.push({ ...file, cwd, command });
  if (!stdout) return output;
  saveContent(stdout.target, output, stdout.appends, context);
  return literal("");
}
