import { compilePathPattern, compileWildcard, expandBraces, type Matcher, type PathMatcher } from "../paths";
import { findBuiltin, type BuiltinRule } from "../rules";
import type { Replacement } from "../shell";
import { compileExceptionPattern, compileRulePattern, type CommandPattern } from "./command-pattern";
import { describeRule } from "./describe-rule";
import { listPatterns, type Policy, type PolicyRule, type RuleMatchers } from "./schema";
import { STAGES, type Stage } from "./stage";

/** Windows ignores case in paths, so there a lower-cased pattern meets a lower-cased path. */
export type PathsMatcher = (path: string, segments: readonly string[], ignoresCase: boolean) => boolean;

export interface CompiledMatchers {
  read?: PathsMatcher;
  write?: PathsMatcher;
  tool?: Matcher;
}

export interface CompiledException extends CompiledMatchers {
  command?: CommandPattern[];
}

export interface CompiledRule extends CompiledMatchers {
  id: string;
  stage: Stage;
  /** Its place among the matches of a verdict. */
  rank: number;
  advice: { why: string; instead?: string };
  builtin?: BuiltinRule;
  exceptions: CompiledException[];
  replacements?: Replacement[];
}

/** A policy made ready to judge many calls. Rules are filed by what they look at, so a call meets few. */
export interface Engine {
  builtins: CompiledRule[];
  read: CompiledRule[];
  write: CompiledRule[];
  tool: CompiledRule[];
  /** By the program that the pattern names. A wildcard is filed under `undefined`. */
  commands: Map<string | undefined, { rule: CompiledRule; pattern: CommandPattern }[]>;
  /** The rules that correct calls, by id. One at `log` does not, since nobody would be told. */
  rewriters: Map<string, CompiledRule>;
}

function compilePaths(patterns: string[]): PathsMatcher {
  let exact: PathMatcher[] | undefined;
  let lowerCased: PathMatcher[] | undefined;
  return (path, segments, ignoresCase) => {
    const matchers = ignoresCase
      ? (lowerCased ??= patterns.map((pattern) => compilePathPattern(pattern.toLowerCase())))
      : (exact ??= patterns.map(compilePathPattern));
    return matchers.some((matches) => matches(path, segments));
  };
}

/** As in Claude Code's own permissions, `mcp__server` stands for every tool of that server. */
export function compileTools(patterns: string[]): Matcher {
  const matchers = patterns
    .flatMap((pattern) => expandBraces(pattern) ?? [])
    .map((name) => compileWildcard(/^mcp__(?!.*(?:__|\*))/.test(name) ? `${name}__*` : name));
  return (tool) => matchers.some((matches) => matches(tool));
}

function compileMatchers({ read, write, tool }: RuleMatchers): CompiledMatchers {
  return {
    read: read === undefined ? undefined : compilePaths(listPatterns(read)),
    write: write === undefined ? undefined : compilePaths(listPatterns(write)),
    tool: tool === undefined ? undefined : compileTools(listPatterns(tool)),
  };
}

const splitWords = (text: string) => text.split(" ").filter(Boolean);

function compileRule(rule: PolicyRule, rank: number): CompiledRule {
  const { why, instead } = describeRule(rule);
  return {
    id: rule.id,
    stage: rule.stage,
    rank,
    advice: instead === undefined ? { why } : { why, instead },
    builtin: findBuiltin(rule.id),
    ...compileMatchers(rule),
    exceptions: (rule.except ?? []).map((exception) => ({
      ...compileMatchers(exception),
      command:
        exception.command === undefined
          ? undefined
          : listPatterns(exception.command).flatMap(compileExceptionPattern),
    })),
    replacements:
      rule.rewrite &&
      Object.entries(rule.rewrite).map(([from, to]) => ({ from: splitWords(from), to: splitWords(to) })),
  };
}

export function compilePolicy(policy: Policy): Engine {
  const engine: Engine = {
    builtins: [],
    read: [],
    write: [],
    tool: [],
    commands: new Map(),
    rewriters: new Map(),
  };
  const strictestFirst = policy.rules
    .filter(({ stage }) => stage !== "off")
    .sort((a, b) => STAGES.indexOf(b.stage) - STAGES.indexOf(a.stage));

  for (const [rank, source] of strictestFirst.entries()) {
    const rule = compileRule(source, rank);
    if (rule.replacements && rule.stage !== "log") engine.rewriters.set(rule.id, rule);
    if (rule.builtin) engine.builtins.push(rule);
    for (const name of ["read", "write", "tool"] as const) if (rule[name]) engine[name].push(rule);
    for (const pattern of listPatterns(source.command).flatMap(compileRulePattern)) {
      const filed = engine.commands.get(pattern.program) ?? [];
      filed.push({ rule, pattern });
      engine.commands.set(pattern.program, filed);
    }
  }
  return engine;
}
