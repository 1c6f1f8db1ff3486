/**
 * Each stored call lists a few terms in an inverted index. A rule needs certain terms to match, so most calls are
 * never read. Terms are hashed: a collision only brings the engine a call that it then turns down.
 */
import { millisecondsInDay } from "date-fns/constants";
import { spellCommand } from "@/core/commands";
import { hasWildcard, spellPathPattern, unescapePattern, expandBraces } from "@/core/paths";
import { listPatterns, type PolicyRule } from "@/core/policy";
import { findBuiltin } from "@/core/rules";
import { commandFromArgv } from "@/core/shell";
import { join, type Sql, sql } from "@/server/database";
import { listCommandPatterns } from "./could-match";
import { findGap, hasRedactedPath, mayHideParts, type StoredCall } from "./gaps";

/** Past this many alternatives, one look-up for all their first terms is quicker than one for each. */
const MAX_ALTERNATIVES = 16;

const UNREAD = "unread";
const INCOMPLETE = "incomplete";
const OPEN_ARGUMENT = "open-argument";

/** Subcommands and the like. Other arguments are too varied to be worth indexing. */
const isName = (word: string) => /^[a-z][a-z:-]{1,19}$/.test(word);

const extensionOf = (name: string) => /\.\w+$/.exec(name)?.[0];
const serverOf = (tool: string) => /^mcp__[\w-]+?(?=__|$)/.exec(tool)?.[0];
const dayTerm = (repoKey: string, atMs: number) => `day ${Math.floor(atMs / millisecondsInDay)} ${repoKey}`;

/** FNV-1a. */
function hash(term: string): number {
  let value = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) value = Math.imul(value ^ term.charCodeAt(at), 0x01000193);
  return value;
}

export function listTerms(call: StoredCall, repoKey: string, atMs: number): number[] {
  const { commands = [], reads = [], writes = [], builtins = [], judged } = call.facts ?? {};
  const terms = new Set([dayTerm(repoKey, atMs), `tool ${serverOf(call.tool) ?? call.tool}`]);
  for (const id of builtins) terms.add(`builtin ${id}`);
  for (const argv of commands) {
    if (argv.some(findGap)) terms.add(OPEN_ARGUMENT);
    for (const form of spellCommand(commandFromArgv(argv))) {
      terms.add(`program ${form.argv[0]}`);
      for (const word of form.operands.slice(1)) if (isName(word)) terms.add(`word ${word}`);
    }
  }
  for (const [access, paths] of Object.entries({ read: reads, write: writes })) {
    for (const name of paths.flatMap((path) => path.split("/"))) {
      terms.add(`${access} ${name}`);
      if (extensionOf(name)) terms.add(`${access} *${extensionOf(name)}`);
    }
  }
  if (judged) terms.add(UNREAD);
  if (mayHideParts(call) || hasRedactedPath([...reads, ...writes])) terms.add(INCOMPLETE);
  return [...terms].map(hash);
}

function commandTerms([program = "", ...words]: string[]): string[][] {
  const named = hasWildcard(program) ? [] : [`program ${unescapePattern(program)}`];
  const names = words.filter(isName).map((word) => `word ${word}`);
  return names.length > 0
    ? [
        [...named, ...names],
        [...named, OPEN_ARGUMENT],
      ]
    : [named];
}

function pathTerms(access: string, pattern: string): string[] {
  return pattern
    .split("/")
    .toReversed()
    .flatMap((name) => {
      if (!hasWildcard(name)) return `${access} ${unescapePattern(name)}`;
      return extensionOf(name) ? `${access} *${extensionOf(name)}` : [];
    });
}

function toolTerms(name: string): string[] {
  const stem = serverOf(name) ?? name;
  return hasWildcard(stem) ? [] : [`tool ${unescapePattern(stem)}`];
}

/** A call can match, or be unknown, only if it has every term of one of these lists. */
function listAlternatives(rule: PolicyRule): string[][] {
  const ofParts = [
    ...listCommandPatterns(rule).flatMap(commandTerms),
    ...(["read", "write"] as const).flatMap((access) =>
      listPatterns(rule[access])
        .flatMap(spellPathPattern)
        .map((pattern) => pathTerms(access, pattern)),
    ),
  ];
  return [
    ...(ofParts.length > 0 ? [...ofParts, [INCOMPLETE], [UNREAD]] : []),
    ...(findBuiltin(rule.id) ? [[`builtin ${rule.id}`], [UNREAD]] : []),
    ...listPatterns(rule.tool)
      .flatMap((pattern) => expandBraces(pattern) ?? [])
      .map(toolTerms),
  ];
}

const asArray = (terms: string[]) => sql`${terms.map(hash)}::int[]`;

/** Whether the index rules out any call. It cannot for a pattern such as `* --force *`. */
export function isNarrow(rule: PolicyRule): boolean {
  return listAlternatives(rule).every((terms) => terms.length > 0);
}

/** A condition on `events` that holds for every call that the rule could match. */
export function mayConcern(rule: PolicyRule): Sql {
  if (!isNarrow(rule)) return sql`true`;
  const alternatives = listAlternatives(rule);
  const apart =
    alternatives.length > MAX_ALTERNATIVES ? [] : alternatives.filter((terms) => terms.length > 1);
  const firsts = alternatives.filter((terms) => !apart.includes(terms)).flatMap((terms) => terms.slice(0, 1));
  return sql`(${join([sql`terms && ${asArray(firsts)}`, ...apart.map((terms) => sql`terms @> ${asArray(terms)}`)], " OR ")})`;
}

/** A condition on `events` that holds for a repository's calls on the UTC days of these instants. */
export function isOnDays(repoKey: string, instants: number[]): Sql {
  return sql`terms && ${asArray([...new Set(instants.map((atMs) => dayTerm(repoKey, atMs)))])}`;
}
