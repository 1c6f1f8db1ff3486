import { compilePathPattern, compileWildcard, escapePattern, expandBraces } from "../paths";
import { type Gate, listPatterns, type Policy, stageOfGate } from "../policy";

/** The gates that the recorder runs. Claude Code itself runs those with a `prompt`. */
export function listRunning(policy: Policy | undefined): Gate[] {
  return policy?.gates?.filter((gate) => stageOfGate(gate) !== "off" && gate.prompt === undefined) ?? [];
}

/** The paths whose changes a gate is about. None means all. */
export function listScope({ files, cwd, on }: Gate): string[] {
  if (files !== undefined) return listPatterns(files);
  const isNarrowed = cwd !== undefined && on !== "session-start" && !/^\.\/*$/.test(cwd);
  return isNarrowed ? [escapePattern(cwd)] : [];
}

export function compileScope(gate: Gate): (path: string) => boolean {
  return compileAnyPath(listScope(gate));
}

/** With no pattern, any path matches. */
export function compileAnyPath(patterns: string[]): (path: string) => boolean {
  const matchers = patterns.map(compilePathPattern);
  return (path) => matchers.length === 0 || matchers.some((matches) => matches(path));
}

/** Whether one of the names fits a field such as `agent`, in any case. A field that is left out fits all. */
export function fitsName(patterns: string | string[] | undefined, names: string[]): boolean {
  if (patterns === undefined) return true;
  return listPatterns(patterns)
    .flatMap((pattern) => expandBraces(pattern.toLowerCase()) ?? [])
    .some((pattern) => names.some((name) => compileWildcard(pattern)(name.toLowerCase())));
}
