import { baseName } from "../paths";
import type { Language } from "./code/tokens";
import type { Command } from "./command";
import type { Launch } from "./launch";
import { readOptions, type Options } from "./options";
import { contentOf } from "./redirects";
import type { Context } from "./scope";
import { toolOf } from "./subcommands";
import { defineTable, isAmong } from "./tables";
import { joinWords, literal, withText, type Word } from "./word";

interface Interpreter {
  /** Absent for a language that we cannot read. */
  language?: Language;
  /** Options whose value is code. */
  code: string;
  values: string;
  attached?: string;
  /** With one of these options it does not run its input. */
  inert?: string;
}

const NODE: Interpreter = {
  language: "javascript",
  code: "-e --eval -p --print -pe",
  values: "-e --eval -p --print -pe -r --require --import --loader --input-type --env-file -C --conditions",
  inert: "-c --check -v --version --test",
};

export const findInterpreter = defineTable<Interpreter>({
  python: { language: "python", code: "-c", values: "-c -m -W -X", inert: "-m -V --version" },
  "node, tsx, ts-node, bun, zx": NODE,
  ruby: {
    language: "ruby",
    code: "-e",
    values: "-e -r -I -C -E",
    attached: "-i -F -0 -W",
    inert: "-c -v --version",
  },
  perl: {
    language: "perl",
    code: "-e -E",
    values: "-e -E",
    attached: "-i -F -I -M -m -C -x",
    inert: "-c -v",
  },
  php: { language: "php", code: "-r", values: "-r -d -c -S -t", inert: "-l -v -S" },
  "pwsh, powershell": { code: "-c -Command -command", values: "-c -Command -command -ExecutionPolicy" },
  "lua, Rscript, osascript": { code: "-e", values: "-e" },
});

/** Consoles that run code inside an application or a database, by their program and subcommand. */
const findConsole = defineTable<Interpreter>({
  "mongosh, mongo": { language: "javascript", code: "--eval", values: "--eval" },
  "manage.py shell, manage.py shell_plus": {
    language: "python",
    code: "-c --command",
    values: "-c --command",
  },
  "artisan tinker": { language: "php", code: "--execute", values: "--execute" },
  "rails runner, rails r, rails console, rails c": { language: "ruby", code: "", values: "-e --environment" },
  "deno eval, deno run": { language: "javascript", code: "", values: "" },
});

/** Modules and scripts that are tools in their own right: `python -m pytest`, `php artisan`. */
const TOOL_MODULES = `pytest unittest pip mypy ruff flake8 pylint black isort pyright coverage tox nox build django
  alembic flask pre_commit uv poetry pipx awscli`;
const TOOL_SCRIPTS = "manage.py artisan console rails rake hookline.mjs phpunit pest phpstan";

const SHELLS = "sh bash zsh dash ksh ash mksh fish csh tcsh";

/** We can read only some of their code. */
export const WINDOWS_SHELLS = "cmd powershell pwsh";

/** The script's path and arguments in `bash deploy.sh prod`, `python tools/seed.py` or `source env.sh`. */
export function findScriptFile(command: Command): readonly Word[] {
  const tool = toolOf(command.program);
  const interpreter = findInterpreter(tool);
  if (!interpreter && !isAmong(tool, `${SHELLS} source .`)) return [];
  const { code, values, inert = "" } = interpreter ?? { code: "-c", values: "-o -O", inert: "-n" };
  const options = readOptions(command.args, { values, stopsAtOperand: true });
  return options.has(`${code} ${inert}`) ? [] : options.operands;
}

export function readInterpreterOptions(
  { args }: Command,
  { values, attached, language }: Interpreter,
): Options {
  // `node -p -e code` gives the code once.
  const own = args.filter(
    ({ text }, index) => text !== "-p" || language !== "javascript" || args[index + 1]?.text !== "-e",
  );
  return readOptions(own, { values, attached, stopsAtOperand: true, hasLongSingleDash: !language });
}

function launchInterpreter(command: Command, interpreter: Interpreter, context: Context): Launch | undefined {
  const { language } = interpreter;
  const moduleAt = language === "python" ? command.args.findIndex(({ text }) => text === "-m") : -1;
  if (moduleAt >= 0 && isAmong(command.args[moduleAt + 1]?.text, TOOL_MODULES)) {
    return { kind: "command", words: command.args.slice(moduleAt + 1) };
  }
  const options = readInterpreterOptions(command, interpreter);
  const code = options.values(interpreter.code);
  const { operands } = options;
  if (code.length > 0) {
    return { kind: "code", language, script: joinWords(code, "\n"), parameters: operands };
  }
  if (options.has(interpreter.inert ?? "")) return undefined;

  // After `php --`, the operands are the script's own.
  const named = command.program === "bun" && operands[0]?.text === "run" ? operands.slice(1) : operands;
  const file = (options.dashesAt === 0 ? undefined : named[0]) ?? literal("-");
  if (isAmong(baseName(file.text), TOOL_SCRIPTS) || file.text.includes("node_modules/.bin/")) {
    return { kind: "command", words: options.operands };
  }
  const script = contentOf(file, context);
  // Node counts the script's file among its arguments, after its own path.
  const parameters = language === "javascript" ? named : named.slice(1);
  return script && { kind: "code", language, script, parameters };
}

function launchConsole(
  { args, stdin }: Command,
  { language, code, values }: Interpreter,
): Launch | undefined {
  const options = readOptions(args, { values });
  const given = code ? options.values(code) : options.operands.slice(1, 2).filter(({ text }) => text !== "-");
  const script = given.length > 0 ? joinWords(given, "\n") : stdin;
  return script && { kind: "code", language, script };
}

function launchShell({ args }: Command, context: Context): Launch | undefined {
  // `+x` and `+o name` turn off what is off anyway.
  const own = args.filter(({ text }, index) => !/^\+[a-z]+$/.test(text) && args[index - 1]?.text !== "+o");
  const options = readOptions(own, { values: "-o -O --rcfile --init-file", stopsAtOperand: true });
  if (options.has("-n --version --help")) return undefined;
  const flags = options.flags.map(({ name, value }) => value?.text ?? name).join(" ");
  const [first = literal("-"), ...rest] = options.operands;
  if (options.has("-c"))
    return { kind: "shell", script: first, name: rest[0], parameters: rest.slice(1), flags };
  const script = contentOf(options.has("-s") ? literal("-") : first, context);
  const parameters: readonly Word[] = options.has("-s") ? options.operands : rest;
  return script && { kind: "shell", script, parameters, flags, takesNoInput: true };
}

/** Their simple commands read as a shell's do, once backslashes part folders. */
function launchWindowsShell({ args }: Command): Launch | undefined {
  const at = args.findIndex(({ text }) => /^(?:\/+[ck]|-c|-command)$/i.test(text));
  const script = joinWords(args.slice(at + 1), " ");
  if (at < 0 || script.text === "-") return undefined;
  return { kind: "shell", script: withText(script, script.text.replaceAll("\\", "/")), isAside: true };
}

/** The code that a shell or an interpreter is given: by an option, on its input, or in a file that the line wrote. */
export function findScript(command: Command, context: Context): Launch | undefined {
  const { program, args } = command;
  const tool = toolOf(program);
  if (isAmong(tool, SHELLS)) return launchShell(command, context);
  const foreign = isAmong(tool, WINDOWS_SHELLS) && launchWindowsShell(command);
  if (foreign) return foreign;
  if (tool === "eval") return { kind: "shell", script: joinWords(args, " "), sharesScope: true };
  if (tool === "source" || tool === ".") {
    const script = args[0] && contentOf(args[0], context);
    return script && { kind: "shell", script, sharesScope: true, takesNoInput: true };
  }
  const console = findConsole(tool) ?? findConsole(`${tool} ${args[0]?.text}`);
  if (console) return launchConsole(command, console);
  const interpreter = findInterpreter(tool);
  return interpreter && launchInterpreter(command, interpreter, context);
}

/** `./deploy.sh`, where the line wrote that file itself. */
export function findWrittenScript(
  [path, ...parameters]: readonly Word[],
  context: Context,
): Launch | undefined {
  const script = path?.text.includes("/") ? contentOf(path, context) : undefined;
  if (!script) return undefined;
  const named = /^#!\S*\/(?:env +)?(\S+)/.exec(script.text.slice(0, 200))?.[1] ?? "sh";
  const language = findInterpreter(toolOf(named))?.language;
  return language ? { kind: "code", language, script } : { kind: "shell", script, parameters };
}
