import { expandBraces, hasWildcard, spellPathPattern, unescapePattern } from "../paths";
import { listPatterns, splitCommandPattern, type RuleMatchers } from "../policy";
import type { SettingsScope } from "./scopes";

/** One native permission, with its pattern still in our own syntax. */
export interface NativeEntry {
  kind: keyof RuleMatchers;
  pattern: string;
}

/** A native star spans arguments and cannot be escaped, so only a whole word or the very end may be one. */
function commandEntries(pattern: string): string[] {
  return splitCommandPattern(pattern)
    .filter((words) =>
      words.every((word, index) => {
        const stem = index === words.length - 1 ? word.replace(/\*$/, "") : word;
        return word === "*" ? index > 0 : /^[^\s\\*?[\]()"']+$/.test(stem) && !word.endsWith(":*");
      }),
    )
    .map((words) => words.join(" "));
}

/** Natively `src/*` also covers what lies deeper, and brackets end the entry. */
function pathEntries(pattern: string): string[] {
  return spellPathPattern(pattern).filter((path) => !/(?:^|\/)\*$|[()]|^[A-Za-z]:/.test(path));
}

/** A bare `Read` or `Edit` covers their sister tools too, and the only wildcard is an MCP server's. */
function toolEntries(pattern: string): string[] {
  return (expandBraces(pattern) ?? [])
    .filter((name) => !hasWildcard(name) || /^mcp__[\w-]+__\*$/.test(name))
    .map(unescapePattern)
    .filter((name) => /^[\w*-]+$/.test(name) && name !== "Read" && name !== "Edit");
}

/** The entries that stop no more than these matchers do. */
export function listNativeEntries(matchers: RuleMatchers): NativeEntry[] {
  const list = (kind: NativeEntry["kind"], translate: (pattern: string) => string[]) =>
    listPatterns(matchers[kind])
      .flatMap(translate)
      .map((pattern) => ({ kind, pattern }));
  return [
    ...list("command", commandEntries),
    ...list("read", pathEntries),
    ...list("write", pathEntries),
    ...list("tool", toolEntries),
  ];
}

/** Natively `./name` and `./name/**` match at any depth, as in a .gitignore. */
export const ONE_NAME = /^[^/]+(?:\/(?:\*\*)?)?$/;

/**
 * Natively `/path` starts at the project, and `//path` at the file system's root. In user settings `/path`
 * starts at `~/.claude`, so there it is `./path`, or `.//name` to hold one name to the top (seen in 2.1.358).
 */
function formatPath(pattern: string, scope: SettingsScope): string {
  const path = pattern.replace(/\\(["'{}])/g, "$1");
  if (/^(?:~|\*\*)\//.test(path)) return path;
  if (scope !== "user" || path.startsWith("/")) return `/${path}`;
  return ONE_NAME.test(path) ? `.//${path}` : `./${path}`;
}

export function formatNativeEntry({ kind, pattern }: NativeEntry, scope: SettingsScope = "project"): string {
  switch (kind) {
    case "command":
      return `Bash(${pattern})`;
    case "read":
      return `Read(${formatPath(pattern, scope)})`;
    // `Write(path)` does nothing; `Edit(path)` covers every tool that edits.
    case "write":
      return `Edit(${formatPath(pattern, scope)})`;
    case "tool":
      return pattern;
  }
}
