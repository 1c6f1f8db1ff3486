import type { Command } from "./command";
import { readFind } from "./find";
import type { Launch } from "./launch";
import { readOptions } from "./options";
import { SHELL_LIMITS } from "./scope";
import { defineTable, isAmong } from "./tables";
import { joinWords, literal, splitWord, unknown, withText, type Word } from "./word";

/** One command for each item where it has a placeholder, else one with the items at its end. */
function launchFor(items: Word[], words: readonly Word[], placeholder: string | undefined): Launch[] {
  const shared = { kind: "command", takesNoInput: true } as const;
  if (words.length === 0) return [];
  if (!placeholder || !words.some(({ text }) => text.includes(placeholder))) {
    return [{ ...shared, words: [...words, ...items] }];
  }
  const size =
    words.reduce((sum, { text }) => sum + text.length, 0) *
    items.reduce((sum, { text }) => sum + text.length, 0);
  const isFollowed = items.length <= SHELL_LIMITS.loopValues && size < SHELL_LIMITS.expansion;
  return (isFollowed ? items : [unknown(items[0]?.feeders)]).map((item) => ({
    ...shared,
    words: words.map((word) =>
      word.text.includes(placeholder)
        ? {
            ...joinWords([word, item]),
            text: word.text.split(placeholder).join(item.text),
            written: word.written,
          }
        : word,
    ),
  }));
}

function xargs({ args, stdin = unknown() }: Command): Launch[] {
  const options = readOptions(args, {
    values: "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars -R -S",
    attached: "-i -e -l",
    stopsAtOperand: true,
  });
  const placeholder = options.has("-I -J -i --replace")
    ? options.value("-I -J -i --replace")?.text || "{}"
    : undefined;
  const input = options.has("-a --arg-file") ? unknown() : stdin;
  const items = splitWord(input, placeholder || options.has("-0 --null -d") ? /\n/ : /\s+/);
  return launchFor(items.slice(0, SHELL_LIMITS.args), options.operands, placeholder);
}

function parallel({ args, stdin = unknown() }: Command): Launch[] {
  const { operands } = readOptions(args, {
    values: "-j --jobs -P -n -N --halt --joblog -S",
    stopsAtOperand: true,
  });
  const marker = operands.findIndex(({ text }) => text === ":::");
  const items = marker < 0 ? splitWord(stdin, /\n/) : operands.slice(marker + 1);
  return launchFor(items, marker < 0 ? operands : operands.slice(0, marker), "{}").map((launch) =>
    launch.kind === "command"
      ? { kind: "shell", script: joinWords(launch.words, " "), takesNoInput: true }
      : launch,
  );
}

function fd({ args }: Command): Launch[] {
  const marker = args.findIndex(({ text }) => isAmong(text, "-x --exec -X --exec-batch"));
  if (marker < 0) return [];
  const options = readOptions(args.slice(0, marker), {
    values: "-e --extension -t --type -E --exclude -d --max-depth",
  });
  const [pattern = literal("*"), start = literal(".")] = options.operands;
  const extension = options.value("-e --extension");
  const name = extension ? `*.${extension.text}` : pattern.text.replace(/^\^|\\|\$$/g, "");
  const selected = { ...withText(joinWords([start, pattern]), `${start.text}/**/${name}`), isGlob: true };
  return launchFor([selected], args.slice(marker + 1), "{}").map((launch) => ({ ...launch, isAside: true }));
}

/** Programs that run a command for each of a list of items. */
export const findRepeater = defineTable<(command: Command) => Launch[]>({
  xargs,
  parallel,
  fd,
  find: ({ args }) =>
    readFind(args)
      .commands.flatMap(({ words, selected }) =>
        launchFor(words.some(({ text }) => text.includes("{}")) ? selected : [], words, "{}"),
      )
      .map((launch) => ({ ...launch, isAside: true })),
  "concurrently, hyperfine": ({ args }) =>
    readOptions(args, {
      values: "-n --names -c --prefix-colors -p --prefix -w --warmup -r --runs",
    }).operands.map((script) => ({ kind: "shell", script, isAside: true })),
});
