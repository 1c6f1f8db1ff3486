import type { Call, Touch } from "../calls";
import { isWindows } from "../paths";
import { runBuiltin, type Finding } from "../rules";
import { cutText, type Command } from "../shell";
import { listSpellings } from "./command-pattern";
import type { CompiledException, CompiledMatchers, CompiledRule, Engine } from "./compile-policy";
import type { Stage } from "./stage";

export interface RuleMatch {
  rule: string;
  stage: Stage;
  /** The command, path or tool that matched. It is not redacted: show it, but do not store it. */
  part: string;
  why: string;
  instead?: string;
  /** How the rule corrected the call: `--force → --force-with-lease`. */
  rewrite?: string;
  /** Why a rule that has a `rewrite` acts at its stage instead. */
  whyNotRewritten?: string;
}

export interface Verdict {
  /** The strictest stage among the matches, or `off` if there are none. A corrected call is at `warn` or `ask`. */
  stage: Stage;
  /** One for each rule that matched, strictest first. */
  matches: RuleMatch[];
  /** What runs in the call's place. It is not redacted. `askedBy` is a native entry that wanted a prompt. */
  rewritten?: { command: string; call: Call; askedBy?: string };
}

/** Tests one touch against many rules, splitting its path only once. */
function touchTester(touch: Touch, call: Call): (matchers: CompiledMatchers) => boolean {
  const ignoresCase = isWindows(call.place);
  const path = ignoresCase ? touch.path.toLowerCase() : touch.path;
  const segments = path.split("/");
  return (matchers) => matchers[touch.access]?.(path, segments, ignoresCase) ?? false;
}

/** A wrapper counts too, so that an exception may be the line as it was typed: `npx prisma migrate reset`. */
function namesCommand(exception: CompiledException, command: Command | undefined): boolean {
  if (!command) return false;
  const spellings = listSpellings(command);
  const isNamed = exception.command?.some((pattern) => pattern.matches(spellings)) ?? false;
  return isNamed || namesCommand(exception, command.parent);
}

/** An exception holds only where all that it names holds. `read` and `write` are alternatives. */
function excuses(exception: CompiledException, { command, touch }: Finding, call: Call): boolean {
  if (exception.tool && !exception.tool(call.tool)) return false;
  if (exception.command && !namesCommand(exception, command ?? touch?.command)) return false;
  if (!exception.read && !exception.write) return true;
  return touch !== undefined && touchTester(touch, call)(exception);
}

function describePart({ command, touch }: Finding, call: Call): string {
  if (command) return cutText(command.argv.join(" "));
  return touch ? touch.path || "." : call.tool;
}

/** Visits all that the rules match and do not excuse. A rule that is in `settled` is passed over. */
export function forEachFinding(
  engine: Engine,
  call: Call,
  visit: (rule: CompiledRule, finding: Finding) => void,
  settled?: ReadonlyMap<CompiledRule, unknown>,
): void {
  const consider = (rule: CompiledRule, finding: Finding) => {
    if (settled?.has(rule) || rule.exceptions.some((exception) => excuses(exception, finding, call))) return;
    visit(rule, finding);
  };

  for (const rule of engine.builtins) {
    for (const finding of rule.builtin ? runBuiltin(rule.builtin, call) : []) consider(rule, finding);
  }
  for (const command of engine.commands.size > 0 ? call.commands : []) {
    const spellings = listSpellings(command);
    for (const program of new Set([undefined, ...spellings.map(({ argv }) => argv[0])])) {
      for (const { rule, pattern } of engine.commands.get(program) ?? []) {
        if (!settled?.has(rule) && pattern.matches(spellings)) consider(rule, { command });
      }
    }
  }
  for (const touch of call.touches) {
    const isTouched = touchTester(touch, call);
    for (const rule of engine[touch.access]) if (isTouched(rule)) consider(rule, { touch });
  }
  for (const rule of engine.tool)
    if (rule.tool?.(call.tool)) for (const part of partsOf(call)) consider(rule, part);
}

export function judge(engine: Engine, call: Call): Verdict {
  const found = new Map<CompiledRule, Finding>();
  forEachFinding(engine, call, (rule, finding) => found.set(rule, finding), found);
  const matches = [...found]
    .sort(([a], [b]) => a.rank - b.rank)
    .map(([rule, finding]) => ({
      rule: rule.id,
      stage: rule.stage,
      part: describePart(finding, call),
      ...rule.advice,
    }));
  return { stage: matches[0]?.stage ?? "off", matches };
}

/** A `tool` rule matches all that the call does, so that an exception can excuse a command or a path. */
function partsOf({ commands, touches }: Call): Finding[] {
  if (commands.length > 0) return commands.map((command) => ({ command }));
  return touches.length > 0 ? touches.map((touch) => ({ touch })) : [{}];
}
