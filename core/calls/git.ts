import {
  defineTable,
  readOptions,
  readSubcommand,
  sliceWord,
  splitWord,
  type Command,
  type Options,
  type Subcommand,
  type Word,
} from "../shell";

export interface GitCommand {
  verb: string;
  options: Options;
  /** The `-c name=value` settings before the verb. */
  settings: Word[];
  /** The `-C` folder. */
  folder?: Word;
}

const findValues = defineTable({
  commit: `-m --message -F --file -C --reuse-message -c --reedit-message -t --template --author --date --cleanup --fixup
    --squash --trailer --pathspec-from-file`,
  "merge, pull, rebase, cherry-pick, revert":
    "-m --message -F --file -s --strategy -X --strategy-option --onto -x --exec",
  push: "-o --push-option --repo --receive-pack --exec",
  checkout: "-b -B --orphan --conflict --pathspec-from-file",
  switch: "-c -C --create --force-create --orphan --conflict",
  restore: "-s --source --conflict --pathspec-from-file",
  clean: "-e --exclude",
  stash: "-m --message",
  branch: "-u --set-upstream-to --contains --no-contains --points-at --sort --format",
  config: "-f --file --blob --type --default",
  grep: "-e -f -A -B -C -m --max-depth --max-count",
  "log, show, diff, blame": "-n -S -G -L --grep --author --since --until --max-count --diff-filter",
});

/** `git -c alias.p='push -f' p` */
function expandAlias(typed: Subcommand): Subcommand {
  const prefix = `alias.${typed.verb}=`;
  const alias = typed.options.values("-c").find(({ text }) => text.startsWith(prefix));
  const [verb, ...words] = alias ? splitWord(sliceWord(alias, prefix.length), /\s+/) : [];
  return verb ? { ...typed, verb: verb.text, rest: [...words, ...typed.rest] } : typed;
}

const read = new WeakMap<Command, GitCommand>();

/** A git command's verb and that verb's options. Nothing for any other program. */
export function readGit(command: Command): GitCommand | undefined {
  if (command.program !== "git") return undefined;
  let git = read.get(command);
  if (!git) {
    const { options, verb, rest } = expandAlias(readSubcommand("git", command.args));
    git = {
      verb,
      options: readOptions(rest, { values: findValues(verb), attached: verb === "commit" ? "-u -S" : "" }),
      settings: options.values("-c"),
      folder: options.value("-C"),
    };
    read.set(command, git);
  }
  return git;
}
