import { forEachChild, type ParsedScript, type SyntaxNode } from "unbash";
import { cutAtSpace, cutText, ELLIPSIS, isLongText } from "./cut-text";

/** Levels of syntax, of which a substitution takes five or so. */
const MAX_DEPTH = 200;

interface Edit {
  pos: number;
  end: number;
  text: string;
}

/** Keeps the closing quote, so that the line still reads as a line. */
function cutWord(text: string): string {
  const quote = /^[^\s"']*(["'])/.exec(text.slice(0, 100))?.[1];
  const kept = cutText(text);
  return quote && kept !== text && text.endsWith(quote) && kept.includes(quote) ? kept + quote : kept;
}

function collectEdits(node: SyntaxNode, edits: Edit[]): void {
  if (node.type === "HereDocBody") {
    if (node.text !== "") edits.push({ pos: node.pos, end: node.end, text: `${ELLIPSIS}\n` });
    return;
  }
  if (node.type === "Word" && isLongText(node.value))
    edits.push({ pos: node.pos, end: node.end, text: cutWord(node.text) });
  // Escaped backticks are parsed apart, so positions inside them are not the line's.
  if (node.type !== "Script" || node.source === undefined)
    forEachChild(node, (child) => collectEdits(child, edits));
}

/**
 * Where the parser first lost its way, or `Infinity`. From there on a heredoc's body can pass for commands,
 * as it does after `$(cat <<EOF)`, so nothing is kept.
 */
export function findFirstMistake(node: SyntaxNode, depth = 0): number {
  if (depth > MAX_DEPTH) return node.pos;
  if (node.type === "Script" && node.source !== undefined) return Infinity;
  if (node.type === "HereDoc") return node.closing ? Infinity : (node.delimiter?.end ?? node.pos);
  let first = node.type === "Script" ? (node.errors?.[0]?.pos ?? Infinity) : Infinity;
  forEachChild(node, (child) => {
    first = Math.min(first, findFirstMistake(child, depth + 1));
  });
  return first;
}

/** For text that we cannot parse: no telling where a heredoc or a string ends, so only its start is kept. */
export function shortenUnparsed(source: string): string {
  return cutText(source.trim());
}

/** The line without heredoc bodies, and with long inline text cut short. */
export function shortenLine(
  source: string,
  script: ParsedScript,
  mistakeAt: number,
  maxLength: number,
): string {
  const edits: Edit[] = [];
  collectEdits(script, edits);
  if (mistakeAt !== Infinity) {
    const pos = Math.max(source.lastIndexOf(" ", mistakeAt - 1), source.lastIndexOf("\n", mistakeAt - 1)) + 1;
    edits.push({ pos, end: source.length, text: cutText(source.slice(pos)) });
  }
  let line = "";
  let at = 0;
  for (const { pos, end, text } of edits.sort((a, b) => a.pos - b.pos || b.end - a.end)) {
    if (pos >= at) line += source.slice(at, pos) + text;
    at = Math.max(at, end);
  }
  return cutAtSpace(line + source.slice(at), maxLength);
}
