import { expandBraces } from "../paths";
import {
  defineTable,
  findInterpreter,
  joinWords,
  literal,
  readInterpreterOptions,
  readOptions,
  toolOf,
  withText,
  type Command,
  type FileUse,
  type Options,
  type OptionSyntax,
  type Word,
} from "../shell";
import { onOperands, rewritesWith, uses, type FileProgram } from "./file-program";

/** The files that a search of these folders is limited to by `--include` or the like. */
export function selectByGlob(folders: readonly Word[], globs: readonly Word[]): Word[] {
  return globs
    .filter(({ text }) => !text.startsWith("!"))
    .flatMap((glob) => (expandBraces(glob.text) ?? []).map((text) => withText(glob, text)))
    .slice(0, MAX_GLOBS)
    .flatMap((glob) =>
      folders
        .slice(0, MAX_GLOBS)
        .map((folder) => ({ ...joinWords([folder, literal("**"), glob], "/"), isGlob: true })),
    );
}

const MAX_GLOBS = 64;

/** The operands after the pattern or script, which is the first of them unless an option gave it. */
function filesAfterScript(options: Options, scriptOptions: string): Word[] {
  return options.operands.slice(options.has(scriptOptions) ? 0 : 1);
}

function search(values: string, globOptions: string): FileProgram {
  return ({ args }) => {
    const options = readOptions(args, {
      values: `-e --regexp -f --file -A -B -C -m ${values} ${globOptions}`,
    });
    if (options.has("--files --type-list")) return [];
    const files = filesAfterScript(options, "-e --regexp -f --file");
    const selected = selectByGlob(files.length > 0 ? files : [literal(".")], options.values(globOptions));
    return uses("read", [...files, ...selected, ...options.values("-f --file")]);
  };
}

/** An edit in place prints nothing, so it is a write and not also a read. */
function filter(
  syntax: OptionSyntax,
  scriptOptions: string,
  isInPlace: (options: Options) => boolean,
): FileProgram {
  return ({ args }) => {
    // BSD sed takes the backup's suffix as an argument of its own: `sed -i '' …`.
    const own = args.filter(
      ({ text }, index) => args[index - 1]?.text !== "-i" || !/^(?:|\.(?:bak|orig|tmp))$/.test(text),
    );
    const options = readOptions(own, syntax);
    const files = filesAfterScript(options, scriptOptions).filter(({ text }) => !/^\w+=/.test(text));
    const named = options.values("--rawfile --slurpfile");
    return [...uses(isInPlace(options) ? "write" : "read", files), ...uses("read", named)];
  };
}

function yq(command: Command): FileUse[] {
  const options = readOptions(command.args, { values: "-o --output-format -p --input-format -I --indent" });
  const operands = options.operands.filter(
    ({ text }, index) => index > 0 || !/^(?:e|eval|ea|eval-all)$/.test(text),
  );
  // A lone operand is a file, unless input is piped in.
  const files = operands.length === 1 && !command.stdin ? operands : operands.slice(1);
  return uses(options.has("-i --inplace --in-place") ? "write" : "read", files);
}

/** `perl -pi -e … file` and `ruby -ne … file` */
function lineByLine(command: Command): FileUse[] {
  const interpreter = findInterpreter(toolOf(command.program));
  const options = interpreter && readInterpreterOptions(command, interpreter);
  if (!options?.has("-i -n -p")) return [];
  return uses(options.has("-i") ? "write" : "read", filesAfterScript(options, "-e -E"));
}

/** `uniq in out` and `xxd in out` */
function inputThenOutput(values: string): FileProgram {
  return ({ args }) => {
    const { operands } = readOptions(args, { values });
    return [...uses("read", operands.slice(0, 1)), ...uses("write", operands.slice(1, 2))];
  };
}

function openssl({ args }: Command): FileUse[] {
  const options = readOptions(args, { values: "-in -out -keyout", hasLongSingleDash: true });
  // These print a key's public half or a verdict on it, and not the key.
  const printsInput = !options.has("-pubout -noout") || (options.has("-text") && !options.has("-pubout"));
  return [
    ...uses("read", printsInput ? options.values("-in") : []),
    ...uses("write", options.values("-out -keyout")),
  ];
}

/** Programs that print, search, encode or edit text. */
export const findTextProgram = defineTable<FileProgram>({
  "cat, tac, rev, zcat, bzcat, xzcat, zless, more, most, expand, unexpand, fmt, pr, comm, cmp, look, view":
    onOperands("read"),
  "base32, basenc, uuencode, colordiff, sdiff, delta, difft, glow, pygmentize, lolcat, plutil":
    onOperands("read"),
  "head, tail": onOperands("read", "-n --lines -c --bytes --pid"),
  less: onOperands("read", "-p -P -x -j"),
  "bat, batcat": onOperands("read", "-l --language -r --line-range -H --style --theme --paging --color"),
  "nl, fold, strings": onOperands("read", "-b -n -w -s -v -i -t -e"),
  "cut, paste": onOperands("read", "-d --delimiter -f --fields -c --characters -b --bytes"),
  "column, join": onOperands("read", "-s -c -o -N -1 -2"),
  "od, hexdump, hd": onOperands("read", "-A -j -N -t -n -s -e"),
  base64: onOperands("read", "-w --wrap -b", "-o --output"),
  iconv: onOperands("read", "-f -t", "-o --output"),
  "sort, shuf": onOperands("read", "-k --key -t -S -T", "-o --output"),
  diff: onOperands("read", "-U -C -I -x --exclude -X -L --label -W"),
  "gpg, age": onOperands("read", "-r --recipient -u -i --identity --passphrase", "-o --output"),
  "sqlite3, duckdb": ({ args }) =>
    uses(
      "read",
      readOptions(args, { values: "-cmd -c -init -separator", hasLongSingleDash: true }).operands.slice(0, 1),
    ),
  python: (command, place) => {
    const [flag, module, ...args] = command.args;
    const printsFile = flag?.text === "-m" && (module?.text === "json.tool" || module?.text === "base64");
    return printsFile ? inputThenOutput("--indent")({ ...command, args }, place) : [];
  },
  uniq: inputThenOutput("-f -s -w"),
  xxd: inputThenOutput("-c -g -l -s -o"),
  openssl,

  "grep, egrep, fgrep, zgrep, ggrep, ugrep": search(
    "-d -D --exclude --exclude-dir --exclude-from --max-count --context --after-context --before-context",
    "--include",
  ),
  rg: search(
    "-t --type -T --type-not --type-add -r --replace -M -j -d -E --max-depth --max-count --context --sort --color --ignore-file",
    "-g --glob --iglob",
  ),
  "ag, ack": search("-G -g --ignore --ignore-dir --depth", ""),

  sed: filter(
    { values: "-e --expression -f --file -l", attached: "-i -I" },
    "-e --expression -f --file",
    (options) => options.has("-i -I --in-place"),
  ),
  awk: filter(
    { values: "-F -v -f --file -e --source -i --include" },
    "-f --file -e --source",
    (options) => options.value("-i --include")?.text === "inplace",
  ),
  "jq, gojq, jaq": filter(
    { values: "-f --from-file --indent -L", pairs: "--arg --argjson --rawfile --slurpfile" },
    "-f --from-file",
    (options) => options.has("-i --in-place"),
  ),
  yq,
  "perl, ruby": lineByLine,
  sd: ({ args }) => {
    const options = readOptions(args, { values: "-f --flags -n" });
    return uses(options.has("-p --preview") ? "read" : "write", options.operands.slice(2));
  },

  "tee, sponge, dos2unix, unix2dos, sudoedit": onOperands("write"),
  "vi, vim, nvim, ex, ed, nano, emacs": onOperands("write", "-c --cmd -u -S --eval"),
  truncate: onOperands("write", "-s --size -r --reference"),
  patch: ({ args }) => {
    const options = readOptions(args, { values: "-p -i --input -d -o --output -r -F" });
    return options.has("--dry-run")
      ? []
      : uses("write", [...options.operands.slice(0, 1), ...options.values("-o --output")]);
  },
  "prettier, biome": rewritesWith("--write -w", "--config --ignore-path --parser --plugin --log-level"),
  "gofmt, goimports, shfmt": rewritesWith("-w", "-i -r"),
});
