import type { Command } from "./command";
import { UNKNOWN } from "./cut-text";
import type { Launch } from "./launch";
import { readOptions, type Options } from "./options";
import { readSubcommand, toolOf } from "./subcommands";
import { isAmong } from "./tables";
import { joinWords, literal, withText, type Word } from "./word";
import { findWrapper, leadsToWrapper, PACKAGE_PROGRAMS, type Wrapper } from "./wrapper-table";

/** The options by which a package manager or git moves to another folder before its subcommand. */
export const FOLDER_OPTIONS = "-C --dir --cwd --prefix --directory --project-dir";

/** Reads the options on both sides of the operands that it skips: `ssh -p 22 host -t command`. */
function readOwnArguments(wrapper: Wrapper, args: readonly Word[]): { options: Options; words: Word[] } {
  const syntax = { values: wrapper.values, stopsAtOperand: true };
  // A lone dash asks `su` and `env` for a clean environment.
  const options = readOptions(args[0]?.text === "-" ? args.slice(1) : args, syntax);
  if (wrapper.skips === Infinity)
    return { options: readOptions(args, { values: wrapper.values }), words: [] };
  if (!wrapper.skips || options.has(wrapper.replacesSkipped ?? ""))
    return { options, words: options.operands };
  if (wrapper.endsOptionsEarly) return { options, words: options.operands.slice(wrapper.skips) };
  const after = readOptions(options.operands.slice(wrapper.skips), syntax);
  options.flags.push(...after.flags);
  return { options, words: after.operands };
}

function launchThrough(
  name: string,
  wrapper: Wrapper,
  args: readonly Word[],
  stdin?: Word,
): Launch | undefined {
  if (wrapper.after) {
    const marker = args.findIndex(({ text }) => isAmong(text, wrapper.after ?? ""));
    return marker < 0 ? undefined : { kind: "command", words: args.slice(marker + 1) };
  }
  const { options, words } = readOwnArguments(wrapper, args);
  if (options.has(wrapper.inert ?? "") || options.has("--help --version")) return undefined;

  const firstWord = words.findIndex(({ text }) => !/^\w+=/.test(text));
  const assignments = wrapper.joins ? [] : words.slice(0, firstWord < 0 ? words.length : firstWord);
  const shared = {
    env: [...options.values(wrapper.env ?? ""), ...assignments],
    // A login on another machine starts in its home, which is no part of this repository.
    folder: name === "ssh" ? literal("~") : options.value(wrapper.folder ?? ""),
    isAside: wrapper.isAside,
  };
  const script = options.value(wrapper.script ?? "");
  if (script) return { kind: "shell", script, ...shared };

  const command = [...options.values("--entrypoint"), ...words.slice(assignments.length)];
  const [first, ...rest] = command;
  if (!first)
    return wrapper.opensShell && stdin
      ? { kind: "shell", script: stdin, takesNoInput: true, ...shared }
      : undefined;
  if (first.text.startsWith("-")) return undefined;
  if (wrapper.joins || options.has(wrapper.shellMode ?? ""))
    return { kind: "shell", script: joinWords(command, " "), ...shared };
  // `npx prisma@5` runs `prisma`.
  return {
    kind: "command",
    words: [withText(first, first.text.replace(/(?<=\w)@[\w.^~-]+$/, "")), ...rest],
    ...shared,
  };
}

/** `pnpm prisma …`, `yarn run jest` */
function findPackageProgram(args: readonly Word[]): readonly Word[] | undefined {
  const words = isAmong(args[0]?.text, "run exec") ? args.slice(1) : args;
  return isAmong(words[0]?.text, PACKAGE_PROGRAMS) ? words : undefined;
}

const NAMED_BY_VARIABLE = `sudo git rm docker docker-compose podman kubectl helm terraform aws gcloud psql mysql python
  python3 node npx`;

/** Scripts keep a program in a variable of its name: `$SUDO`, `$DOCKER_COMPOSE`, `$PSQL_BIN`. */
export function guessProgram([first, ...args]: readonly Word[]): Launch | undefined {
  if (first?.text !== UNKNOWN) return undefined;
  const program = /^\$\{?(\w{1,40}?)(?:_(?:BIN|CMD|PATH))?\}?$/
    .exec(first.written)?.[1]
    ?.toLowerCase()
    .replace(/^(?:docker_)?compose$/, "docker-compose");
  if (!program || !isAmong(program, NAMED_BY_VARIABLE)) return undefined;
  return { kind: "command", words: [literal(program), ...args] };
}

/** What a wrapper such as `sudo`, `npx` or `docker exec` runs. */
export function unwrap({ program, args, stdin }: Command): Launch | undefined {
  let name = toolOf(program);
  let rest = args;
  let folder: Word | undefined;
  while (leadsToWrapper(name)) {
    const subcommand = readSubcommand(name, rest);
    folder ??= subcommand.options.value(FOLDER_OPTIONS);
    const words = isAmong(name, "pnpm yarn bun") && findPackageProgram(subcommand.options.operands);
    if (words) return { kind: "command", words, folder };
    const inWorkspace = name === "yarn" && subcommand.verb === "workspace";
    if (!inWorkspace) name = `${name} ${subcommand.verb}`;
    rest = subcommand.rest.slice(inWorkspace ? 1 : 0);
  }
  const wrapper = findWrapper(name);
  const launch = wrapper && launchThrough(name, wrapper, rest, stdin);
  return launch && { ...launch, folder: launch.folder ?? folder };
}
