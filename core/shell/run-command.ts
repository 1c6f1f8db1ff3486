import { findShellBuiltin } from "./builtins";
import { readCode } from "./code/read-code";
import { programName, spellWord, type Command } from "./command";
import { ELLIPSIS, UNKNOWN } from "./cut-text";
import { findScript, findWrittenScript, WINDOWS_SHELLS } from "./interpreters";
import type { Launch } from "./launch";
import { printOutput } from "./output";
import { contentOf } from "./redirects";
import { findRepeater } from "./repeaters";
import { copyScope, isSpent, mayExpand, NO_BEARING, SHELL_LIMITS, type Context, type Scope } from "./scope";
import { toolOf } from "./subcommands";
import { isAmong } from "./tables";
import { countVisible, joinWords, resolveWord, sliceWord, unknown, type Word } from "./word";
import { guessProgram, unwrap } from "./wrappers";

interface Invocation {
  words: readonly Word[];
  env: ReadonlyMap<string, Word>;
  isPrivate: boolean;
  node?: Command["node"];
}

/** The path in `--file=path`. */
function withoutOption(arg: Word): Word {
  return sliceWord(arg, /^--[\w-]+=/.exec(arg.text)?.[0].length ?? 0);
}

function listLaunches(command: Command, words: readonly Word[], context: Context): Launch[] {
  const repeater = findRepeater(toolOf(command.program));
  if (repeater) return repeater(command);
  const launch =
    guessProgram(words) ??
    unwrap(command) ??
    findScript(command, context) ??
    findWrittenScript(words, context);
  return launch ? [launch] : [];
}

/** A new shell sees only what was exported to it. */
function scopeFor(launch: Launch, env: ReadonlyMap<string, Word>, { scope, reader }: Context): Scope {
  const cwd = launch.folder ? resolveWord(launch.folder, scope.cwd, reader.place) : scope.cwd;
  if (launch.kind !== "shell") return { ...scope, cwd };
  // What private text changes in the shell must not show in the commands after it.
  if (launch.sharesScope) return launch.script.isPrivate ? copyScope(scope) : scope;
  const variables = new Map<string, readonly Word[]>([...env].map(([name, value]) => [name, [value]]));
  if (launch.name) variables.set("0", [launch.name]);
  if (launch.parameters) variables.set("@", launch.parameters);
  return {
    ...scope,
    cwd,
    variables,
    exported: new Set(env.keys()),
    exitsOnError: /-e\b|errexit/.test(launch.flags ?? ""),
    hasPipefail: /pipefail/.test(launch.flags ?? ""),
  };
}

function runCode(launch: Launch & { kind: "code" }, command: Command, context: Context): Word {
  const { reader, scope } = context;
  if (!launch.language || !mayExpand(reader, launch.script.text.length)) return unknown([command]);
  const isPrivate =
    command.isPrivate ||
    countVisible(launch.script) < launch.script.text.length ||
    (launch.parameters ?? []).some((word) => word.isPrivate || word.usesVariable);
  const code = readCode(launch.script.text, launch.language, {
    cwd: scope.cwd,
    place: reader.place,
    isPrivate,
    parameters: launch.parameters ?? [],
  });
  command.codeCalls = code.calls;
  reader.steps += code.calls.length / 10;
  if (code.isPartial) reader.isPartial = true;
  for (const file of code.files) reader.files.push({ ...file, cwd: scope.cwd, command });
  for (const inner of code.launches) follow(inner, command, context);
  return unknown([command]);
}

function follow(launch: Launch, parent: Command, outer: Context): Word {
  const env = new Map(parent.env);
  for (const word of launch.env ?? []) {
    const equals = word.text.indexOf("=");
    if (equals > 0) env.set(word.text.slice(0, equals), sliceWord(word, equals + 1));
  }
  const context: Context = {
    ...outer,
    ...(launch.isAside && { ...NO_BEARING, isAside: true }),
    scope: scopeFor(launch, env, outer),
    stdin: launch.takesNoInput ? undefined : outer.stdin,
    parent,
    depth: outer.depth + 1,
  };
  if (launch.kind === "command") {
    const isPrivate = parent.isPrivate || Boolean(launch.words[0]?.isPrivate || launch.folder?.isPrivate);
    return runCommand({ words: launch.words, env, isPrivate }, context).output;
  }
  parent.script ??= launch.script;
  if (launch.kind === "code") return runCode(launch, parent, context);
  // A folder named in private text would show in the paths of the commands that run there.
  const script = launch.folder?.isPrivate
    ? { ...launch.script, written: "", isPrivate: true }
    : launch.script;
  return outer.reader.walkText(script, { ...context, isPiped: false });
}

/** Records one command, then whatever it goes on to run. Gives what it prints. */
export function runCommand(
  { words, env, isPrivate, node }: Invocation,
  context: Context,
): { output: Word; command?: Command } {
  const { reader, scope, stdin, parent, isPiped, isAside, passesWithLine, mayFailLine } = context;
  const [name, ...args] = words;
  if (!name) return { output: unknown() };
  if (context.depth > SHELL_LIMITS.depth || isSpent(context)) {
    reader.isPartial = true;
    return { output: unknown() };
  }
  const program = programName(name.text).replaceAll(UNKNOWN, ELLIPSIS);
  const command: Command = {
    program,
    name,
    args,
    argv: [program, ...args.map(spellWord)],
    env,
    cwd: scope.cwd,
    stdin,
    parent,
    node,
    isWrapper: false,
    isPiped,
    isAside,
    isPrivate: isPrivate || Boolean(name.isPrivate),
    passesWithLine,
    mayFailLine,
  };
  reader.commands.push(command);
  reader.steps += 1 + args.length / 4 + env.size / 20 + (stdin?.text.length ?? 0) / 2000;
  if (reader.contents.size > 0)
    command.fileInputs = args.flatMap((arg) => contentOf(withoutOption(arg), context) ?? []);
  // `$(curl …)` alone runs whatever came back.
  if (name.text === UNKNOWN) command.script = name;
  if (isAmong(program, WINDOWS_SHELLS)) reader.isPartial = true;
  findShellBuiltin(program)?.(command, context);

  const launches = listLaunches(command, words, context);
  const outputs = launches.map((launch) => follow(launch, command, context));
  command.isWrapper =
    launches.length > 0 && launches.every(({ kind, isAside }) => kind !== "code" && !isAside);
  return { command, output: command.isWrapper ? joinWords(outputs) : printOutput(command, context) };
}
