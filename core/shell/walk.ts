import type { AndOr, For, If, Pipeline, Select, Statement, SyntaxNode, While } from "unbash";
import { pathBelow } from "../paths";
import { expandWord, walkSubstitutions } from "./expand";
import { readRedirects, withRedirects } from "./redirects";
import { copyScope, isSpent, mayUnroll, NO_BEARING, SHELL_LIMITS, type Context } from "./scope";
import { asAside, walkSimpleCommand } from "./simple-command";
import { tempFolder } from "./variables";
import { joinWords, literal, splitWord, textsOf, unknown, type Word } from "./word";

const NOTHING = literal("");

function inSubshell(context: Context): Context {
  return isSpent(context) ? context : { ...context, scope: copyScope(context.scope) };
}

function walkList(statements: readonly Statement[], context: Context): Word {
  const outputs = statements.map(({ command, background }, index) => {
    if (isSpent(context)) return NOTHING;
    if (background) return walk(command, { ...inSubshell(context), ...NO_BEARING });
    if (index === statements.length - 1) return walk(command, context);
    if (!context.scope.exitsOnError) return walk(command, { ...context, ...NO_BEARING });
    // `set -e` lets a failure before `&&` go by.
    return walk(command, { ...context, passesWithLine: context.passesWithLine && command.type !== "AndOr" });
  });
  return joinWords(outputs);
}

/**
 * Reads code that may not run. A variable that it changes has either value afterwards, so is unknown, and
 * its `cd` is not relied on. The folder that it ends in is added to `endings`.
 */
function walkBranch(node: SyntaxNode, context: Context, endings: string[] = []): Word {
  if (isSpent(context)) return unknown();
  const { variables, cwd } = context.scope;
  const before = new Map(variables);
  const output = walk(node, { ...context, passesWithLine: false });
  for (const [name, earlier] of before) {
    const now = variables.get(name) ?? [];
    const [was, is] = [earlier, now].map((words) => (earlier === now ? "" : textsOf(words).join(" ")));
    if (was === "" || was === is) continue;
    // Of a value and none, as with an optional flag, the value is the one to judge.
    const guesses = earlier.map((word) => ({ ...word, isGuess: true }));
    variables.set(name, is === "" ? guesses : [unknown(joinWords(now).feeders)]);
  }
  endings.push(context.scope.cwd);
  context.scope.cwd = cwd;
  return output;
}

function walkIf(node: If, context: Context): Word {
  const { scope } = context;
  const endings: string[] = [];
  const outputs = [node, ...node.elif].map(({ clause, then }) => {
    walk(clause, { ...context, ...NO_BEARING });
    return walkBranch(then, context, endings);
  });
  if (node.else) outputs.push(walkBranch(node.else, context, endings));
  else endings.push(scope.cwd);
  // Of the folders that the shell may now be in, later commands are judged in the least safe.
  const { place } = context.reader;
  const isElsewhere = (cwd: string) =>
    [place.root, tempFolder(place)].every((folder) => pathBelow(folder, cwd, place) === undefined);
  scope.cwd =
    endings.find(isElsewhere) ?? endings.find((cwd) => cwd === scope.cwd) ?? endings[0] ?? scope.cwd;
  return joinWords(outputs);
}

function walkAndOr({ commands, operators }: AndOr, context: Context): Word {
  // In `a || b && c`, success proves only c. And a's failure is never the line's.
  const lastOr = operators.lastIndexOf("||");
  const outputs = commands.map((command, index) => {
    const inner = {
      ...context,
      passesWithLine: context.passesWithLine && (lastOr < 0 || index > lastOr + 1),
      mayFailLine: context.mayFailLine && index > lastOr,
    };
    return operators[index - 1] === "||" ? walkBranch(command, inner) : walk(command, inner);
  });
  // `$(git rev-parse --show-toplevel || pwd)` prints one of the two.
  return operators.includes("&&") || outputs[0]?.text === "" ? joinWords(outputs) : (outputs[0] ?? NOTHING);
}

function walkPipeline({ commands, prefixes }: Pipeline, context: Context): Word {
  const isNegated = prefixes.some(({ type }) => type === "Negation");
  if (isNegated && context.mayFailLine) context.reader.hasOwnExit = true;
  let { stdin } = context;
  for (const [index, command] of commands.entries()) {
    const counts = !isNegated && (index === commands.length - 1 || context.scope.hasPipefail);
    stdin = walk(command, {
      ...(commands.length > 1 ? inSubshell(context) : context),
      ...(!counts && NO_BEARING),
      stdin,
      isPiped: context.isPiped || index > 0,
    });
  }
  return stdin ?? NOTHING;
}

/** A loop's values, with one unknown in place of those that are too many to follow. */
function limitTurns(values: readonly Word[], context: Context): Word[] {
  const count = mayUnroll(context.reader) ? SHELL_LIMITS.loopValues : 0;
  if (values.length <= Math.max(count, 1)) return [...values];
  context.reader.isPartial = true;
  return [...values.slice(0, count), unknown()];
}

function walkFor(node: For | Select, context: Context): Word {
  const { variables } = context.scope;
  context.reader.steps += (node.body.pos - node.pos) / 10;
  const values = node.wordlist?.flatMap((word) => expandWord(word, asAside(context))) ?? variables.get("@");
  const outputs = limitTurns(values ?? [unknown()], context).map((value) => {
    variables.set(node.name.value, [value]);
    return walk(node.body, { ...context, passesWithLine: false });
  });
  return joinWords(outputs);
}

/** `… | while read name` takes a line of its input in each turn. */
function walkWhile(node: While, context: Context): Word {
  const first = node.clause.commands[0]?.command;
  const readsLines = first?.type === "Command" && first.name?.value === "read";
  const lines = readsLines && context.stdin ? splitWord(context.stdin, /\n/) : [];
  const outputs = (lines.length > 0 ? limitTurns(lines, context) : [context.stdin]).map((stdin) => {
    walk(node.clause, { ...context, ...NO_BEARING, stdin });
    return walkBranch(node.body, context);
  });
  return joinWords(outputs);
}

/** Reads one piece of syntax in the order that the shell would run it, and gives what it prints. */
export function walk(node: SyntaxNode, context: Context): Word {
  const { reader, scope } = context;
  reader.steps += 1 + (scope.variables.size + scope.functions.size) / 100;
  if (isSpent(context)) return unknown();
  switch (node.type) {
    case "Script":
      if (node.errors?.length) reader.isPartial = true;
      return walkList(node.commands, context);
    case "CompoundList":
      return walkList(node.commands, context);
    case "Command": {
      reader.steps += (node.end - node.pos) / 100;
      const output = walkSimpleCommand(node, context);
      if (!isSpent(context)) context.progress.end = Math.max(context.progress.end, node.end);
      return output;
    }
    case "AndOr":
      return walkAndOr(node, context);
    case "Pipeline":
      return walkPipeline(node, context);
    case "Subshell":
      return walk(node.body, inSubshell(context));
    case "BraceGroup":
      return walk(node.body, context);
    case "Coproc":
      return walk(node.body, { ...inSubshell(context), ...NO_BEARING });
    case "Redirected":
      return withRedirects(readRedirects(node.redirects, asAside(context)), context, (inner) => ({
        output: walk(node.command, inner),
      }));
    case "If":
      return walkIf(node, context);
    case "Case":
      walkSubstitutions(node.word, asAside(context));
      return joinWords(node.items.map(({ body }) => walkBranch(body, context)));
    case "For":
    case "Select":
      return walkFor(node, context);
    case "ArithmeticFor":
      return walkBranch(node.body, context);
    case "While":
      return walkWhile(node, context);
    case "Function":
      scope.functions = new Map(scope.functions).set(node.name.value, {
        node,
        visibleChars: context.visibleChars,
      });
      return NOTHING;
    default:
      // What is left is `[[ … ]]` and `(( … ))`, which can fail a line without being a command.
      if (context.mayFailLine) reader.hasOwnExit = true;
      walkSubstitutions(node, asAside(context));
      return NOTHING;
  }
}
