/**
 * Wildcards without backtracking. Glob libraries compile to regular expressions, where a pattern such as
 * `*a*a*a*a*b` can hold up the hook for minutes.
 */

export type Matcher = (text: string) => boolean;

/** An escaped character, a character class, or any one character. */
const PIECE = /\\[^]|\[[!^]?[^[\]]{1,100}\]|[^]/g;

/** Makes text match only itself, in a path pattern or a command pattern. */
export function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]{}"']/g, "\\$&");
}

export function unescapePattern(pattern: string): string {
  return pattern.replace(/\\([^])/g, "$1");
}

export function hasWildcard(pattern: string): boolean {
  return /[*?[]/.test(pattern.replace(/\\[^]/g, ""));
}

function escapeCharacter(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function pieceToRegExp(piece: string): string {
  if (piece === "?") return "[^]";
  if (piece.length <= 2) return escapeCharacter(piece.slice(-1));
  const isNegated = /^\[[!^]./.test(piece);
  const members = piece.slice(isNegated ? 2 : 1, -1).replace(/[^]-[^]|[^]/g, (member) => {
    const [from, to] = [member.charAt(0), member.slice(-1)];
    return from <= to ? `${escapeCharacter(from)}-${escapeCharacter(to)}` : "";
  });
  return `[${isNegated ? "^" : ""}${members}]`;
}

/** Matches one name or argument: `*` is any text, `?` one character, `[a-z]` one of a class. */
export function compileWildcard(pattern: string): Matcher {
  if (!hasWildcard(pattern)) {
    const literal = unescapePattern(pattern);
    return (text) => text === literal;
  }
  // The stretches between stars have fixed lengths, so taking the first place where each fits is enough.
  const stretches: string[][] = [[]];
  for (const [piece] of pattern.matchAll(PIECE)) {
    if (piece === "*") stretches.push([]);
    else stretches.at(-1)?.push(pieceToRegExp(piece));
  }
  const last = stretches.length - 1;
  const steps = stretches.map((pieces, index) => ({
    length: pieces.length,
    search: new RegExp(pieces.join(""), index === 0 || index === last ? "y" : "g"),
  }));
  return (text) => {
    // As in the shell, brackets also stand for themselves: web frameworks name folders `[id]`.
    if (text === pattern && !pattern.includes("\\")) return true;
    let at = 0;
    for (const [index, { length, search }] of steps.entries()) {
      search.lastIndex = index === last && index > 0 ? Math.max(at, text.length - length) : at;
      if (!search.test(text)) return false;
      at = search.lastIndex;
    }
    return at === text.length;
  };
}

/** In a sequence, stands for any number of items, or none. */
export const ANY_ITEMS = "any";

type SequencePattern = readonly (Matcher | typeof ANY_ITEMS)[];

/** Matches a path's segments, or a command's arguments. */
export function matchesSequence(pattern: SequencePattern, items: readonly string[]): boolean {
  let step = 0;
  let retry: { step: number; at: number } | undefined;
  for (let at = 0; at < items.length;) {
    const matcher = pattern[step];
    if (matcher === ANY_ITEMS) {
      if (++step === pattern.length) return true;
      retry = { step, at };
    } else if (matcher?.(items[at] ?? "")) {
      step++;
      at++;
    } else if (retry) {
      step = retry.step;
      at = ++retry.at;
    } else return false;
  }
  return pattern.slice(step).every((matcher) => matcher === ANY_ITEMS);
}
