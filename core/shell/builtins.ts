import type { Command } from "./command";
import { readOptions } from "./options";
import { copyScope, NO_BEARING, type Context } from "./scope";
import { defineTable } from "./tables";
import { UNKNOWN } from "./cut-text";
import { literal, resolveWord, splitWord, unknown, type Word } from "./word";

type Builtin = (command: Command, context: Context) => void;

/** Far more than a line returns through, and it keeps a long run of `cd` from growing the list. */
const MAX_EARLIER_CWDS = 16;
const MAX_CWD = 4096;

function changeFolder({ args, program, isPrivate }: Command, { scope, reader }: Context): void {
  const target = readOptions(args).operands[0] ?? literal("~");
  const goesBack = program === "popd" || target.text === "-";
  const next = goesBack ? scope.earlierCwds.at(-1) : resolveWord(target, scope.cwd, reader.place);
  scope.earlierCwds =
    program === "popd"
      ? scope.earlierCwds.slice(0, -1)
      : [...scope.earlierCwds, scope.cwd].slice(-MAX_EARLIER_CWDS);
  // A folder named in private text would show in the paths of every later command that is kept.
  const wouldLeak = target.isPrivate && !isPrivate;
  scope.cwd = next === undefined || wouldLeak || next.length > MAX_CWD ? `/${UNKNOWN}` : next;
}

function setOptions({ args }: Command, { scope }: Context): void {
  for (const [index, { text }] of args.entries()) {
    if (text === "--") {
      scope.variables.set("@", args.slice(index + 1));
      return;
    }
    const isOn = (/^[-+]/.test(text) ? text : args[index - 1]?.text)?.startsWith("-") ?? false;
    if (text === "errexit" || /^[-+][a-z]*e/i.test(text)) scope.exitsOnError = isOn;
    if (text === "pipefail") scope.hasPipefail = isOn;
  }
}

function readInput({ args, stdin }: Command, { scope }: Context): void {
  const options = readOptions(args, { values: "-a -d -i -n -N -p -t -u" });
  const names = options.operands;
  for (const { text } of options.values("-a"))
    scope.variables.set(text, splitWord(stdin ?? unknown(), /\s+/));
  const lines = stdin ? splitWord(stdin, /\n/) : [];
  const line: Word | undefined = lines.length === 1 && names.length === 1 ? lines[0] : undefined;
  for (const { text } of names) scope.variables.set(text, [line ?? unknown(stdin?.feeders)]);
}

/** The shell's own commands that change how the rest of the line reads. */
export const findShellBuiltin = defineTable<Builtin>({
  "cd, pushd, popd": changeFolder,
  set: setOptions,
  read: readInput,
  "mapfile, readarray": ({ args, stdin = unknown() }, { scope }) => {
    const [name] = readOptions(args, { values: "-d -n -O -s -u -C -c" }).operands;
    scope.variables.set(name?.text ?? "MAPFILE", splitWord(stdin, /\n/));
  },
  "export, declare, typeset": ({ args, program }, { scope }) => {
    const options = readOptions(args);
    if (program === "export" ? options.has("-n -f") : !options.has("-x")) return;
    scope.exported = new Set([
      ...scope.exported,
      ...options.operands.map(({ text }) => text.split("=", 1)[0] ?? ""),
    ]);
  },
  unset: ({ args }, { scope }) => {
    for (const { text } of args) scope.variables.set(text, [literal("")]);
  },
  shift: ({ args }, { scope }) => {
    const parameters = scope.variables.get("@");
    if (parameters) scope.variables.set("@", parameters.slice(Number(args[0]?.text ?? 1)));
  },
  "exit, return": ({ args }, { reader }) => {
    reader.hasOwnExit = true;
    if (!/^[1-9]/.test(args[0]?.text ?? "")) reader.mayPassEarly = true;
  },
  trap: (command, context) => {
    const [script] = readOptions(command.args).operands;
    if (!script || script.text === "-") return;
    const { reader, scope, depth } = context;
    const inner = { ...context, ...NO_BEARING, parent: command, isAside: true, depth: depth + 1 };
    reader.deferred.push(() => reader.walkText(script, { ...inner, scope: copyScope(scope) }));
  },
});
