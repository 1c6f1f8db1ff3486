import { resolvePath, type Place } from "../paths";
import type { Command } from "./command";
import { cutText, UNKNOWN } from "./cut-text";

/** An argument after expansion, or the text that a command prints or is fed. */
export interface Word {
  /** A stretch that only running the line would tell is `UNKNOWN`. */
  text: string;
  /** As typed, less its quotes. Only this is ever stored, so that a variable's value stays where it was set. */
  written: string;
  /** The commands whose output it holds. */
  feeders: readonly Command[];
  isGlob?: boolean;
  /** It rests on the default of a variable that may be set, as in `${DIR:-dist}`. */
  isGuess?: boolean;
  /** It holds text that is not kept: a heredoc body, or long inline text. */
  isPrivate?: boolean;
  /** It holds the value of a variable that the line set. */
  usesVariable?: boolean;
}

export function literal(text: string): Word {
  return { text, written: text, feeders: [] };
}

export function unknown(feeders: readonly Command[] = []): Word {
  return { text: UNKNOWN, written: UNKNOWN, feeders };
}

export function isKnown(word: Word): boolean {
  return !word.isGuess && !word.text.includes(UNKNOWN);
}

export function withText(word: Word, text: string): Word {
  return { ...word, text };
}

/** The end of a word, such as the value of `--file=x`. */
export function sliceWord(word: Word, start: number): Word {
  const isTypedSo = word.written.startsWith(word.text.slice(0, start));
  return { ...word, text: word.text.slice(start), written: isTypedSo ? word.written.slice(start) : UNKNOWN };
}

export function joinWords(words: readonly Word[], separator = ""): Word {
  if (words.length === 1 && words[0]) return words[0];
  return {
    text: words.map(({ text }) => text).join(separator),
    written: words.map(({ written }) => written).join(separator),
    feeders: [...new Set(words.flatMap(({ feeders }) => feeders))],
    isGlob: words.some(({ isGlob }) => isGlob),
    isGuess: words.some(({ isGuess }) => isGuess),
    isPrivate: words.some(({ isPrivate }) => isPrivate),
    usesVariable: words.some(({ usesVariable }) => usesVariable),
  };
}

/** The items in a command's output, as `xargs` or `read` would take them. */
export function splitWord(word: Word, separator: RegExp): Word[] {
  return word.text
    .split(separator)
    .filter((text) => text !== "")
    .map((text) => ({ ...word, text, written: UNKNOWN }));
}

export function textsOf(words: readonly Word[]): string[] {
  return words.map(({ text }) => text);
}

/** How much of a script's start also shows in what is stored. What the rest holds must not be stored. */
export function countVisible(script: Word): number {
  if (!script.isPrivate && !script.usesVariable) return Infinity;
  const shown = cutText(script.written);
  let count = 0;
  while (count < shown.length && shown[count] === script.text[count]) count++;
  return count;
}

/** The absolute path that a word names. One that starts with an unknown stretch could be anywhere. */
export function resolveWord(word: Word, cwd: string, place: Place): string {
  return resolvePath(word.text, place, word.text.startsWith(UNKNOWN) ? "/" : cwd);
}
