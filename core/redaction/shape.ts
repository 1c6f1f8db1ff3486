/**
 * A team's own patterns. They are written as regular expressions but never run as one, since `(a+)+b` would hold
 * up a hook for hours. Each step of a pattern instead passes over the text once.
 */
import { type FindSpans, NONE, type Span } from "./values";

const MAX_STEPS = 40;
const MIN_MATCH_LENGTH = 6;
const MAX_RIGID_REPEAT = 64;

/** For each place in the text, where the longest match so far that ends there began, or `NO_MATCH`. */
type Starts = Int32Array;
const NO_MATCH = 2 ** 31 - 1;

interface Part {
  advance(starts: Starts, text: string): Starts;
  minLength: number;
  steps: number;
  /** The text that it stands for, if there is only one. */
  literal?: string;
  /** A regular expression for it, if that is short and has one length, so that it cannot backtrack. */
  rigid?: string;
}

export interface Shape {
  /** Its longest stretch of fixed text. */
  literal: string;
  /** It holds a class of characters, so it describes a kind of text and does not spell one out. */
  isGeneral: boolean;
  find: FindSpans;
}

const ATOM = /\((?:\?:)?|\[(?:\\.|[^\]\\])+\]|\\[bdDsSwW\W]|\\_|[^\\^$*+?{[]/y;
const QUANTIFIER = /[*+?]|\{(\d{1,4})(,(\d{0,4}))?\}|/y;
const CLASS = /^(?:\[|\\[dsw])/i;

function repeatCharacter(character: RegExp, min: number, max: number): Part {
  const advance = (starts: Starts, text: string) => {
    const next = new Int32Array(starts.length).fill(NO_MATCH);
    // The places from which a run of the right length reaches `end`, with the earliest start first.
    const window: number[] = [];
    const startOf = (index: number) => starts[window[index] ?? -1] ?? NO_MATCH;
    for (let end = 0, runStart = 0, first = 0; end < starts.length; end++) {
      const start = starts[end - min] ?? NO_MATCH;
      if (start !== NO_MATCH) {
        while (window.length > first && startOf(window.length - 1) >= start) window.pop();
        window.push(end - min);
      }
      while ((window[first] ?? end) < Math.max(runStart, end - max)) first++;
      if (first < window.length) next[end] = startOf(first);
      if (!character.test(text.charAt(end))) runStart = end + 1;
    }
    return next;
  };
  const rigid = min === max && min <= MAX_RIGID_REPEAT ? `${character.source}{${min}}` : undefined;
  return { advance, minLength: min, steps: 1, rigid };
}

function fixedText(literal: string): Part {
  const { length } = literal;
  const advance = (starts: Starts, text: string) =>
    starts.map((_, end) => {
      const start = starts[end - length] ?? NO_MATCH;
      return start !== NO_MATCH && text.startsWith(literal, end - length) ? start : NO_MATCH;
    });
  return {
    advance,
    minLength: length,
    steps: 1,
    literal,
    rigid: literal.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
  };
}

const WORD_EDGE: Part = {
  advance: (starts, text) =>
    starts.map((start, at) =>
      /\w/.test(text.charAt(at - 1)) === /\w/.test(text.charAt(at)) ? NO_MATCH : start,
    ),
  minLength: 0,
  steps: 1,
};

const total = (parts: Part[], field: "steps" | "minLength") =>
  parts.reduce((sum, part) => sum + part[field], 0);

function sequence(parts: Part[]): Part {
  return {
    advance: (starts, text) => parts.reduce((reached, part) => part.advance(reached, text), starts),
    minLength: total(parts, "minLength"),
    steps: Math.max(1, total(parts, "steps")),
  };
}

function choice(parts: Part[]): Part {
  return {
    advance: (starts, text) =>
      parts
        .map((part) => part.advance(starts, text))
        .reduce((best, other) => best.map((start, at) => Math.min(start, other[at] ?? NO_MATCH))),
    minLength: Math.min(...parts.map(({ minLength }) => minLength)),
    steps: total(parts, "steps"),
  };
}

/** The longest stretch of rigid parts. Nearly every text lacks it, which is quick to tell. */
function hintOf(parts: Part[]): string {
  let [longest, current] = ["", ""];
  for (const { rigid } of parts) {
    current = rigid === undefined ? "" : current + rigid;
    if (current.length > longest.length) longest = current;
  }
  return longest;
}

/** Throws a sentence that never quotes the pattern, which could be a secret. */
export function compileShape(pattern: string): Shape {
  const ignoresCase = pattern.startsWith("(?i)");
  let at = ignoresCase ? 4 : 0;
  let isGeneral = false;
  const read = (piece: RegExp) => {
    piece.lastIndex = at;
    const match = piece.exec(pattern);
    if (!match) throw new Error(`has a mistake, or syntax that is not supported, at character ${at + 1}`);
    at = piece.lastIndex;
    return match;
  };

  function readPart(): Part {
    const [atom] = read(ATOM);
    if (atom === "\\b") return WORD_EDGE;
    const group = atom.startsWith("(") ? choice(readOptions().map(sequence)) : undefined;
    if (group) read(/\)/y);
    const [quantifier, least, comma, most] = read(QUANTIFIER);
    const min = Number(least ?? (quantifier === "*" || quantifier === "?" ? 0 : 1));
    const max = /[*+]/.test(quantifier) ? Infinity : Number(comma ? most || Infinity : (least ?? 1));
    if (max < min) throw new Error("has a repeat whose bounds are the wrong way round");
    if (group) {
      if (max > MAX_STEPS) throw new Error("repeats a group too often: give it a bound, as in {1,5}");
      const optional = choice([group, sequence([])]);
      return sequence(Array.from({ length: max }, (_, index) => (index < min ? group : optional)));
    }
    isGeneral ||= CLASS.test(atom) || (atom === "." && quantifier !== "");
    if (!quantifier && atom !== "." && !CLASS.test(atom)) return fixedText(fold(atom.slice(-1)));
    try {
      return repeatCharacter(new RegExp(atom, ignoresCase ? "i" : ""), min, max);
    } catch {
      throw new Error(`has a class that is not valid, before character ${at + 1}`);
    }
  }

  function readOptions(): Part[][] {
    const parts: Part[] = [];
    while (at < pattern.length && pattern[at] !== ")" && pattern[at] !== "|") {
      const [last, part] = [parts.at(-1), readPart()];
      if (last?.literal && part.literal) parts[parts.length - 1] = fixedText(last.literal + part.literal);
      else parts.push(part);
    }
    if (pattern[at] !== "|") return [parts];
    at++;
    return [parts, ...readOptions()];
  }

  // Only ASCII, since lower-casing other letters can change a text's length.
  const fold = (text: string) => (ignoresCase ? text.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : text);
  const options = readOptions();
  read(/$/y);
  const whole = choice(options.map(sequence));
  if (whole.steps > MAX_STEPS) throw new Error(`has more than ${MAX_STEPS} parts: split it`);
  if (whole.minLength < MIN_MATCH_LENGTH)
    throw new Error(`can match fewer than ${MIN_MATCH_LENGTH} characters, which would hide ordinary text`);
  const literals = options.map((parts) =>
    parts.reduce((longest, { literal = "" }) => (literal.length > longest.length ? literal : longest), ""),
  );

  const hint = new RegExp(options.map(hintOf).join("|"), ignoresCase ? "i" : "");

  return {
    literal: literals.join(" "),
    isGeneral,
    find(original) {
      if (original.length < whole.minLength || !hint.test(original)) return NONE;
      const text = fold(original);
      const starts = whole.advance(
        new Int32Array(text.length + 1).map((_, index) => index),
        text,
      );
      const spans: Span[] = [];
      starts.forEach((start, end) => {
        if (start !== NO_MATCH) spans.push({ start, end });
      });
      return spans;
    },
  };
}
