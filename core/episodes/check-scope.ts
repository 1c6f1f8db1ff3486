import { isTestFile } from "./file-kinds";
import type { Check, CheckRun } from "./steps";

/** A package's usual script, and the tools that it stands for. Agents switch between the two freely. */
const SCRIPTS: [script: RegExp, tools: RegExp][] = [
  [/^(?:npm|pnpm|yarn|bun run) test$/, /^(?:jest|vitest|mocha|node)$/],
  [/^(?:npm|pnpm|yarn|bun) (?:run )?type-?check$/, /^(?:vue-)?tsc$/],
  [/^(?:npm|pnpm|yarn|bun) (?:run )?lint$/, /^(?:eslint|oxlint)$/],
  [/^make test$/, /^(?:pytest|go test|cargo test)$/],
  [/^cargo build$/, /^cargo check$/],
  [/^ruff$/, /^ruff check$/],
];

/** These check whatever lies under the folder that they run in, so a folder is only another selection. */
const FOLLOWS_FOLDERS = /^(?:go |ruff)/;

function isSameTool(a: string, b: string): boolean {
  const runs = (script: string, tool: string) =>
    SCRIPTS.some(([scripts, tools]) => scripts.test(script) && tools.test(tool));
  return a === b || runs(a, b) || runs(b, a);
}

function scopeOf({ family, folder, selection, isFiltered }: Check): { folder: string; chosen: string[] } {
  const chosen = selection.map((text) => text.replace(/\/(?:\.\.\.)?$/, ""));
  if (FOLLOWS_FOLDERS.test(family) && folder !== "" && !isFiltered)
    return { folder: "", chosen: chosen.length > 0 ? chosen.map((text) => `${folder}/${text}`) : [folder] };
  return { folder, chosen };
}

/** A bare word, as in `jest cart`, picks every file with that in its name. */
function picks(chosen: string, test: string): boolean {
  if (test === chosen || ["/", "::", "."].some((mark) => test.startsWith(chosen + mark))) return true;
  return (
    !chosen.includes("/") && test.slice(test.lastIndexOf("/") + 1).includes(chosen) && /\.\w+$/.test(test)
  );
}

/** Whether `wide` runs at least what `narrow` does. */
export function covers(wide: Check, narrow: Check): boolean {
  const [outer, inner] = [scopeOf(wide), scopeOf(narrow)];
  if (!isSameTool(wide.family, narrow.family) || outer.folder !== inner.folder) return false;
  const isNarrowed = !!narrow.isFiltered && outer.chosen.every((text) => inner.chosen.includes(text));
  if (wide.isFiltered || isNarrowed) return isNarrowed;
  if (outer.chosen.length === 0) return true;
  if (inner.chosen.length === 0) return wide.kind === "test" && /^tests?$/.test(outer.chosen.join(" "));
  const isPicked = (test: string) => outer.chosen.some((chosen) => picks(chosen, test));
  // A filter's own word is among the selection, and is no file.
  return narrow.isFiltered
    ? inner.chosen.some(isPicked) && inner.chosen.filter((text) => text.includes("/")).every(isPicked)
    : inner.chosen.every(isPicked);
}

export const overlaps = (a: Check, b: Check) => covers(a, b) || covers(b, a);

/** Whether a check runs all that failed in `failure`, even if it is the narrower of the two. */
export function runsWhatFailed(check: Check, { check: failed, namedPaths }: CheckRun): boolean {
  if (covers(check, failed)) return true;
  const tests = namedPaths
    .filter(isTestFile)
    .map((path) => path.slice(failed.folder ? failed.folder.length + 1 : 0));
  return (
    failed.kind === "test" &&
    tests.length > 0 &&
    covers(check, { ...failed, selection: tests, isFiltered: false })
  );
}
