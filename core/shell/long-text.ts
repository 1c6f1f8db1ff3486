/** Quick passes over shell text that may be too long or too deep for the parser. */

import { SHELL_LIMITS } from "./scope";

/** Where the line that closes a heredoc ends, for a body that starts after the newline at `from`. */
function findHereDocEnd(text: string, delimiter: string, from: number): number {
  const closing = new RegExp(`\\n\\t*${delimiter}$`, "gm");
  closing.lastIndex = from;
  return closing.test(text) ? closing.lastIndex : text.length;
}

/** As much of the text as can be parsed quickly. The parser steps over the body of a quoted heredoc. */
export function takeReadable(whole: string): string {
  const text = whole.slice(0, SHELL_LIMITS.line);
  let [depth, cost, chars] = [0, 0, 0];
  let delimiter: string | undefined;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === "(" || char === "{" || char === "[") depth++;
    else if (depth > 0 && (char === ")" || char === "}" || char === "]")) depth--;
    else if (char === "<") delimiter ??= /^<<-? ?['"]([\w-]+)['"]/.exec(text.slice(at, at + 80))?.[1];
    else if (char === "\n" && delimiter) {
      const end = findHereDocEnd(text, delimiter, at);
      cost += depth * (end - at);
      if (cost <= SHELL_LIMITS.nestedChars) at = end - 1;
      delimiter = undefined;
    }
    cost += depth;
    if (++chars > SHELL_LIMITS.parsedChars || cost > SHELL_LIMITS.nestedChars) {
      // Half a word could name another path than the whole one.
      return text.slice(0, Math.max(text.lastIndexOf(" ", at), text.lastIndexOf("\n", at), 0));
    }
  }
  return text;
}

const MARK = /\\[^]|['"\n;]|&&|\|\||(?<!\S)#|(?<!<)<<-? ?['"\\]?([A-Za-z_][\w-]{0,70})['"]?/g;

/** Visits each pipeline that ends after `from`, with its heredoc. Knows only quotes, comments and heredocs. */
function forEachPipeline(text: string, from: number, visit: (pipeline: string) => void): void {
  const marks = new RegExp(MARK);
  const find = (char: string) => {
    const at = text.indexOf(char, marks.lastIndex);
    return at < 0 ? text.length : at;
  };
  let start = 0;
  let isQuoted = false;
  let delimiter: string | undefined;
  for (let match = marks.exec(text); match; match = marks.exec(text)) {
    const [mark, named] = match;
    if (named) delimiter = named;
    else if (mark === "\n" && delimiter) {
      marks.lastIndex = findHereDocEnd(text, delimiter, match.index);
      delimiter = undefined;
    } else if (mark === '"') isQuoted = !isQuoted;
    else if (isQuoted || mark.startsWith("\\")) continue;
    else if (mark === "'") marks.lastIndex = find("'") + 1;
    else if (mark === "#") marks.lastIndex = find("\n");
    else if (!delimiter) {
      const pipeline = text.slice(start, match.index).trimEnd();
      if (start + pipeline.length > from) visit(pipeline);
      start = marks.lastIndex;
    }
  }
  if (text.length > from) visit(text.slice(start));
}

const MAX_SAMPLES = 400;
const MAX_SAMPLES_ALIKE = 4;
const MAX_SAMPLE_LENGTH = 1000;

/** What opens a compound command, and cannot be parsed without its end. */
const OPENING = /^(?:[\s({]|(?:if|then|elif|else|while|until|do)\s|[\w*|-]+(?:\(\)|\)))+/;

/**
 * Pipelines after `from` that can each be read alone. A huge line is nearly all repetition, so the last few
 * of each kind, by their first words, hold what is unusual in it.
 */
export function samplePipelines(text: string, from: number): string[] {
  const samples = new Set<string>();
  const byKind = new Map<string, string[]>();
  forEachPipeline(text, from, (pipeline) => {
    if (samples.has(pipeline)) return;
    const kind = pipeline.slice(0, 24).replace(/\d+/g, "");
    const alike = [...(byKind.get(kind) ?? []), pipeline];
    if (alike.length > MAX_SAMPLES_ALIKE) samples.delete(alike.shift() ?? "");
    byKind.set(kind, alike);
    samples.add(pipeline);
  });
  return [...samples].slice(-MAX_SAMPLES).map((pipeline) => {
    const isLong = pipeline.length > MAX_SAMPLE_LENGTH;
    const end = isLong ? pipeline.lastIndexOf(" ", MAX_SAMPLE_LENGTH) + 1 : undefined;
    return pipeline.slice(0, end).replace(OPENING, "");
  });
}
