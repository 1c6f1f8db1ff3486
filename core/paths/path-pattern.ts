import { expandBraces } from "./braces";
import { isInRepo } from "./place";
import { ANY_ITEMS, compileWildcard, hasWildcard, matchesSequence } from "./wildcard";

/** A pattern's alternatives in one spelling: no braces, no leading `./`, and `dir/` as `dir/**`. */
export function spellPathPattern(pattern: string): string[] {
  return (expandBraces(pattern) ?? [pattern]).map((alternative) =>
    alternative
      .replace(/\/$/, "/**")
      .replace(/^(?:\.\/)+/, "")
      .replace(/^\.$/, "**"),
  );
}

/** Matches a display path, given with its segments so that many patterns can share one split. */
export type PathMatcher = (path: string, segments?: readonly string[]) => boolean;

/**
 * A pattern starts at the repository's root, unless it starts with `~/`, `/` or `**`. One that ends in a
 * plain name also covers what a folder of that name holds.
 */
export function compilePathPattern(pattern: string): PathMatcher {
  const alternatives = spellPathPattern(pattern).map((alternative) => {
    const names = alternative.split("/");
    if (!hasWildcard(names.at(-1)?.replace(/^\[+[\w.-]+\]+$/, "") ?? "")) names.push("**");
    return {
      steps: names.map((name) => (name === "**" ? ANY_ITEMS : compileWildcard(name))),
      isRepoOnly: hasWildcard(names[0] ?? "") && !alternative.startsWith("**/"),
    };
  });
  return (path, segments = path.split("/")) =>
    alternatives.some(
      ({ steps, isRepoOnly }) => matchesSequence(steps, segments) && (!isRepoOnly || isInRepo(path)),
    );
}
