import { baseName, folderName, resolvePath } from "../paths";
import type { Command } from "./command";
import { readFind } from "./find";
import { readOptions } from "./options";
import { contentOf, saveContent } from "./redirects";
import type { Context } from "./scope";
import { toolOf } from "./subcommands";
import { defineTable } from "./tables";
import { tempFolder } from "./variables";
import { joinWords, literal, resolveWord, textsOf, unknown, withText, type Word } from "./word";

type Printer = (command: Command, context: Context) => Word | undefined;

function unescapeText(word: Word): Word {
  return withText(word, word.text.replace(/\\[n0]/g, "\n").replaceAll("\\t", "\t"));
}

function asLines(words: readonly Word[]): Word {
  return joinWords([...words, literal("")], "\n");
}

function echo({ args }: Command): Word {
  const start = args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  return asLines([unescapeText(joinWords(start < 0 ? [] : args.slice(start), " "))]);
}

/** Longer formats are text, and repeating them for each value could be very large. */
const MAX_REPEATED_FORMAT = 200;

function printf({ args }: Command, { scope }: Context): Word {
  const options = readOptions(args, { values: "-v", stopsAtOperand: true });
  const variable = options.value("-v");
  const output = fillFormat(options.operands);
  if (!variable) return output;
  scope.variables.set(variable.text, [output]);
  return literal("");
}

function fillFormat([format, ...values]: readonly Word[]): Word {
  if (!format) return unknown();
  const { text: template } = unescapeText(format);
  let [text, used] = ["", 0];
  do {
    text += template.replace(/%[-\d.]{0,8}[a-z]/g, () => values[used++]?.text ?? "");
  } while (used > 0 && used < values.length && template.length < MAX_REPEATED_FORMAT);
  return withText(joinWords([format, ...values]), text);
}

function mktemp({ args }: Command, { reader }: Context): Word {
  const options = readOptions(args, { values: "-p --suffix" });
  // Whatever its folder, what `mktemp` made is the line's own to remove.
  const name = baseName(options.operands[0]?.text ?? "") || "tmp.XXXXXX";
  return withText(joinWords(options.operands), `${tempFolder(reader.place)}/${name}`);
}

function mapOperand(change: (word: Word, context: Context) => string): Printer {
  return ({ args }, context) => {
    const [word] = readOptions(args).operands;
    return word && withText(word, change(word, context));
  };
}

const findPrinter = defineTable<Printer>({
  echo,
  printf,
  mktemp,
  cat: ({ args, stdin }, context) => {
    const { operands } = readOptions(args);
    return operands.length === 0
      ? stdin
      : joinWords(operands.map((file) => contentOf(file, context) ?? unknown()));
  },
  tee: ({ args, stdin }, context) => {
    const options = readOptions(args);
    for (const file of options.operands)
      saveContent(file, stdin ?? unknown(), options.has("-a --append"), context);
    return stdin;
  },
  // These print some of their input's lines, so all of them is the safe reading.
  "sort, uniq, head, tail, tac, envsubst, pv": ({ args, stdin }) =>
    args.every(({ text }) => /^[-+\d]/.test(text)) ? stdin : undefined,
  // A substitution usually leaves a statement what it was.
  sed: ({ args, stdin }) => (args.length === 1 && stdin ? { ...stdin, isGuess: true } : undefined),
  "grep, rg": ({ args, stdin }) => {
    const options = readOptions(args, { values: "-g --glob -t --type --include --exclude --exclude-dir" });
    const searched = options.operands.slice(1);
    if (options.has("-l --files-with-matches") && searched.length > 0) {
      // Of a folder, it lists some of the files inside.
      return asLines(
        searched.map((word) => (/\.\w+$|\*$/.test(word.text) ? word : joinWords([word, unknown()], "/"))),
      );
    }
    return options.operands.length === 1 && !options.has("-o -c -l -r -R") ? stdin : undefined;
  },
  "cd, true, :, export, set, mkdir, sleep": () => literal(""),
  pwd: ({ cwd }) => literal(cwd),
  dirname: mapOperand(({ text }) => folderName(text)),
  basename: mapOperand(({ text }) => baseName(text)),
  "realpath, readlink": mapOperand((word, { scope, reader }) => resolveWord(word, scope.cwd, reader.place)),
  "which, command": mapOperand(({ text }) => `/usr/bin/${text}`),
  ls: ({ args }) => {
    const options = readOptions(args);
    const listsItself = ({ isGlob, text }: Word) => isGlob || options.has("-d") || /\.\w+$/.test(text);
    return options.operands.length > 0 && options.operands.every(listsItself)
      ? asLines(options.operands)
      : undefined;
  },
  find: ({ args }) => asLines(readFind(args).printed),
  git: ({ args }, { reader: { place } }) => {
    const question = textsOf(args).join(" ");
    if (question === "rev-parse --show-toplevel") return literal(resolvePath(place.root, place));
    return /^rev-parse --git(?:-common)?-dir$/.test(question)
      ? literal(resolvePath(".git", place, place.root))
      : undefined;
  },
});

/** What a command prints, as far as the line itself says. */
export function printOutput(command: Command, context: Context): Word {
  const output = findPrinter(toolOf(command.program))?.(command, context) ?? unknown();
  return { ...output, feeders: [command, ...output.feeders.slice(0, MAX_FEEDERS)] };
}

/** Commands further back are still reached through each feeder's own input. */
const MAX_FEEDERS = 16;
