import type { Assignment, Command as CommandNode } from "unbash";
import { expandText, expandWord } from "./expand";
import { readRedirects, withRedirects } from "./redirects";
import { runCommand } from "./run-command";
import { keepEnds, mayUnroll, NO_BEARING, SHELL_LIMITS, type Context, type Scope } from "./scope";
import { joinWords, literal, unknown, type Word } from "./word";

/** For substitutions: they supply text, and their exit status is lost. */
export function asAside(context: Context): Context {
  return { ...context, ...NO_BEARING, isAside: true, isPiped: false };
}

function expandAssignment({ name, value, append, index }: Assignment, context: Context): readonly Word[] {
  const earlier = context.scope.variables.get(name) ?? [unknown()];
  if (value.type === "ArrayValue") {
    const items = value.elements.flatMap((element) => expandWord(element, context));
    return append ? [...earlier, ...items].slice(0, SHELL_LIMITS.args) : items;
  }
  const word = expandText(value, context);
  if (index) return [unknown()];
  // An assignment does not glob. Its value does, wherever it is used unquoted.
  return [append ? joinWords([...earlier, word]) : word];
}

/** `export A=1` and its kin assign as they are read. What remains of the argument is for display. */
function declare(node: Assignment, context: Context): Word {
  const values = expandAssignment(node, context);
  context.scope.variables.set(node.name, values);
  const value = joinWords(values, " ");
  const written = node.value.type === "Word" ? node.value.value : "(…)";
  return { ...value, text: `${node.name}=${value.text}`, written: `${node.name}=${written}` };
}

function callFunction([name, ...args]: Word[], env: Map<string, Word>, context: Context): Word | undefined {
  const { reader, scope } = context;
  const defined = name && scope.functions.get(name.text);
  if (!defined) return undefined;
  const { node, visibleChars } = defined;
  if (context.depth >= SHELL_LIMITS.depth || (reader.calledFunctions.has(node) && !mayUnroll(reader))) {
    reader.isPartial = true;
    return unknown();
  }
  reader.calledFunctions.add(node);

  const { variables, functions, hidden: outer } = scope;
  const hidden = new Map(["@", ...env.keys()].map((variable) => [variable, variables.get(variable)]));
  scope.hidden = hidden;
  const traps = reader.deferred.length;
  variables.set("@", args);
  for (const [variable, value] of env) variables.set(variable, [value]);
  // Inside itself the name means the program, which both ends recursion and reads `rm() { command rm …; }`.
  scope.functions = new Map([...functions].filter(([, other]) => other !== defined));
  const output = reader.walk(node.body, { ...context, visibleChars, depth: context.depth + 1 });
  scope.functions = new Map([...functions, ...scope.functions]);
  scope.hidden = outer;
  for (const [variable, values] of hidden) {
    // Traps are read last, and one that the function set needs its variables.
    if (variable !== "@" && reader.deferred.length > traps) continue;
    if (values) variables.set(variable, values);
    else variables.delete(variable);
  }
  return output;
}

function hideLocals({ name, args }: CommandNode, { hidden, variables }: Scope): void {
  if (!hidden || name?.value !== "local") return;
  for (const arg of args) {
    const variable = arg.type === "Word" ? arg.value : arg.name;
    if (!hidden.has(variable)) hidden.set(variable, variables.get(variable));
  }
}

export function walkSimpleCommand(node: CommandNode, context: Context): Word {
  const { scope, reader } = context;
  const aside = asAside(context);
  hideLocals(node, scope);
  const expanded = [
    ...(node.name ? expandWord(node.name, aside) : []),
    ...keepEnds([...node.args], SHELL_LIMITS.args).flatMap((arg) =>
      arg.type === "Word" ? expandWord(arg, aside) : [declare(arg, aside)],
    ),
  ];
  const words = keepEnds(expanded, SHELL_LIMITS.args);
  reader.isPartial ||= Math.max(expanded.length, node.redirects.length) > SHELL_LIMITS.args;

  const env = new Map<string, Word>();
  for (const name of scope.exported) env.set(name, joinWords(scope.variables.get(name) ?? [unknown()]));
  for (const item of node.prefix) {
    if (item.type !== "Assignment") continue;
    // Without a command, the status of `out=$(npm test)` is that of the substitution.
    if (!node.name) scope.variables.set(item.name, expandAssignment(item, context));
    else env.set(item.name, joinWords(expandAssignment(item, aside)));
  }

  return withRedirects(readRedirects(node.redirects, aside), context, (inner) => {
    if (words.length === 0) return { output: literal("") };
    const output = callFunction(words, env, inner);
    if (output) return { output };
    const lastWord = node.args.at(-1) ?? node.name ?? node;
    return runCommand({ words, env, node, isPrivate: lastWord.end > context.visibleChars }, inner);
  });
}
