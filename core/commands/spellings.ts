import {
  commandFromArgv,
  globalValues,
  isAmong,
  readSubcommand,
  textsOf,
  toolOf,
  type Command,
} from "../shell";
import { readFamily } from "./family";

/** The ways to write one command that a pattern may name it by. */
export type Spellings = readonly { argv: string[]; flags: string[]; operands: string[] }[];

/** Programs whose `-name` is one option. */
const LONG_SINGLE_DASH =
  "find go terraform tofu terragrunt java javac mvn openssl ffmpeg xcodebuild gcc clang sqlite3";

/** Separates flags from the other words, with `-rf` as two flags and `--env=prod` as `--env prod`. */
export function splitFlags(argv: readonly string[]): { flags: string[]; operands: string[] } {
  const flags: string[] = [];
  const operands: string[] = [];
  const bundles = !isAmong(argv[0], LONG_SINGLE_DASH);
  let isPastFlags = false;
  for (const word of argv) {
    const equals = word.indexOf("=");
    if (isPastFlags || word.length < 2 || !word.startsWith("-")) operands.push(word);
    else if (bundles && /^-[a-z]{2,8}$/i.test(word))
      flags.push(
        ...word
          .slice(1)
          .split("")
          .map((letter) => `-${letter}`),
      );
    else if (equals < 0) flags.push(word);
    else {
      flags.push(word.slice(0, equals));
      operands.push(word.slice(equals + 1));
    }
    isPastFlags ||= word === "--";
  }
  return { flags, operands };
}

function fold(command: Command): string[] {
  const { name, rest } = readFamily(command);
  return [...name.split(" "), ...textsOf(rest)];
}

/** A command in its family's spelling: `npm run test -- cart` is `npm test -- cart`. */
export function foldArgv(argv: readonly string[]): string[] {
  return fold(commandFromArgv(argv));
}

const spelled = new WeakMap<Command, Spellings>();

/** As typed; without the options before its subcommand (`git -C web push`); and in its family's spelling. */
export function spellCommand(command: Command): Spellings {
  let spellings = spelled.get(command);
  if (!spellings) {
    const { program, args, argv } = command;
    const tool = toolOf(program);
    const forms = [argv, [program, ...args.map(({ written }) => written)], fold(command)];
    if (globalValues(tool)) forms.push([program, ...textsOf(readSubcommand(tool, args).options.operands)]);
    const isSame = (a: string[], b: string[]) =>
      a.length === b.length && a.every((word, index) => word === b[index]);
    spellings = forms
      .filter((form, index) => forms.findIndex((other) => isSame(form, other)) === index)
      .map((form) => ({ argv: form, ...splitFlags(form) }));
    spelled.set(command, spellings);
  }
  return spellings;
}
