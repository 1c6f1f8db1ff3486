import { folderName, resolvePath, type Place } from "../../paths";
import type { FileEffect, FileUse } from "../command";
import { UNKNOWN } from "../cut-text";
import type { Launch } from "../launch";
import { defineTable, isAmong } from "../tables";
import { presetVariable, tempFolder } from "../variables";
import type { Word } from "../word";
import { listCalls, type CodeCall, type Value } from "./evaluate";
import { listTokens, type Language } from "./tokens";

interface CodeReading {
  calls: CodeCall[];
  files: FileUse[];
  launches: Launch[];
  isPartial: boolean;
}

interface Surroundings {
  cwd: string;
  place: Place;
  isPrivate: boolean;
  /** What `argv` holds from its second item on. */
  parameters: readonly Word[];
}

const MAX_TOKENS = 100_000;

/** What a function does to each of its arguments, in order. */
const argumentEffects = defineTable<FileEffect[]>({
  "rmtree, rm_rf, rm_r, remove_dir, remove_entry, remove_entry_secure, remove_tree, rimraf, rimrafSync": [
    "remove-tree",
  ],
  "removeSync, emptyDir, emptyDirSync, deleteDirectory": ["remove-tree"],
  "unlink, unlinkSync, rm, rmSync, rm_f, rmdir, rmdirSync": ["remove"],
  "readFile, readFileSync, createReadStream, readTextFile, readTextFileSync, readJson, readJsonSync": [
    "read",
  ],
  "file_get_contents, readfile, dotenv_values, read_csv": ["read"],
  "writeFile, writeFileSync, appendFile, appendFileSync, createWriteStream, writeTextFile, writeTextFileSync":
    ["write"],
  "outputFile, outputFileSync, writeJson, writeJsonSync, truncateSync, file_put_contents, set_key, unset_key":
    ["write"],
  "copyfile, copy2, copytree, copyFile, copyFileSync, cpSync, copySync": ["read", "write"],
  "renameSync, moveSync": ["remove", "write"],
  "chmodSync, chownSync": ["attributes"],
});

/** Names that mean a file only on these modules: `list.remove(x)` and `text.replace(a, b)` do not. */
const FILE_MODULES =
  "os shutil fs fsp fse promises node:fs fs/promises node:fs/promises fs-extra File FileUtils IO Bun Deno";

const moduleEffects = defineTable<FileEffect[]>({
  "remove, delete": ["remove"],
  "read, readlines, binread, foreach, file": ["read"],
  "write, binwrite, truncate": ["write"],
  "copy, cp, cp_r": ["read", "write"],
  "move, mv, rename, replace": ["remove", "write"],
  "chmod, chown": ["attributes"],
});

/** What a method of Python's `Path` does to that path. */
const methodEffects = defineTable<FileEffect>({
  "read_text, read_bytes": "read",
  "write_text, write_bytes": "write",
  unlink: "remove",
  chmod: "attributes",
});

const SHELL_FUNCTIONS = `system popen shell_exec passthru getoutput getstatusoutput check_call check_output Popen
  execSync execFile execFileSync spawn spawnSync execa execaSync $ sh shell run_cmd run_command`;
const PROCESS_LIBRARY =
  /subprocess|child_process|system|popen|spawn|execSync|execa|shelljs|zx|invoke|Bun|Deno|\$`/;
export const SHELL_MODULES = "subprocess sp child_process node:child_process cp shell shelljs";

function resolveValue(
  { call, name = "", owner }: Value,
  { cwd, place, parameters }: Surroundings,
): string | undefined {
  if (!call) {
    if (isAmong(owner?.name, "env environ ENV")) return presetVariable(name, cwd, place);
    if (owner?.name === "argv") return parameters[Number(name) - 1]?.text;
    if (name === "parent" && owner) return folderName(owner.text);
    return name === "home" ? "~" : undefined;
  }
  const texts = call.args.map(({ text }) => text);
  const receiver = call.owner?.text ?? UNKNOWN;
  if (isAmong(call.name, "home homedir")) return "~";
  if (isAmong(call.name, "cwd getcwd pwd")) return cwd;
  if (isAmong(call.name, "tmpdir gettempdir")) return tempFolder(place);
  if (isAmong(call.name, "mkdtemp mkdtempSync mktmpdir TemporaryDirectory"))
    return `${tempFolder(place)}/tmp.XXXXXX`;
  if (call.name === "getenv" || (call.name === "get" && call.owner?.name === "environ")) {
    return presetVariable(texts[0] ?? "", cwd, place);
  }
  if (isAmong(call.name, "glob rglob iglob globSync")) {
    return receiver === UNKNOWN ? texts[0] : `${receiver}/${call.name === "rglob" ? "**/" : ""}${texts[0]}`;
  }
  // A command line that is split into arguments reads the same as a script.
  if (call.name === "split") return call.owner?.name === "shlex" ? texts[0] : receiver;
  if (call.name === "joinpath") return [receiver, ...texts].join("/");
  if (call.name === "expandvars") return texts[0]?.replace(/^\$\{?HOME\}?/, resolvePath("~", place));
  if (isAmong(call.name, "Path PurePath Pathname")) return texts.join("/") || ".";
  if (call.name === "join" && (receiver !== UNKNOWN || call.owner?.items)) return undefined;
  if (
    isAmong(
      call.name,
      "join resolve absolute expanduser expand_path abspath realpath normpath str text strip list sorted",
    )
  ) {
    return texts.join("/") || receiver;
  }
  return undefined;
}

function listEffects({ name, owner, args, named }: CodeCall): [FileEffect, Value | undefined][] {
  const isOnPath = owner !== undefined && owner.text !== UNKNOWN;
  if (isAmong(name, "open openSync fopen")) {
    const [path, mode] = isOnPath ? [owner, args[0]] : [args[0] ?? named.get("file"), args[1]];
    // Perl's `open(handle, mode, path)`.
    if (/^[<>]+$/.test(mode?.text ?? "")) return [[mode?.text === "<" ? "read" : "write", args[2]]];
    return [[/^[rbt]*[wax+]/.test((named.get("mode") ?? mode)?.text ?? "") ? "write" : "read", path]];
  }
  if (owner?.name === "fileinput") return [[named.has("inplace") ? "write" : "read", args[0]]];
  if (isOnPath && args.length === 1 && isAmong(name, "rename replace"))
    return [
      ["remove", owner],
      ["write", args[0]],
    ];
  // `config.read(path)` and `require(path)`, where the argument can only be a file.
  if (isAmong(name, "read require") && /^[/~]/.test(args[0]?.text ?? "")) return [["read", args[0]]];
  const method = methodEffects(name);
  if (method && isOnPath) return [[method, owner]];

  const isRecursive = named.get("recursive")?.name === "true";
  const isRimraf = name === "sync" && owner?.name === "rimraf";
  const effects =
    argumentEffects(isRimraf ? "rimraf" : name) ??
    (isAmong(owner?.name, FILE_MODULES) ? moduleEffects(name) : []);
  return (effects ?? []).map((effect, index) => [
    effect === "remove" && isRecursive ? "remove-tree" : effect,
    args[index] ?? named.get("path"),
  ]);
}

function findLaunch(
  { name, owner, args, named }: CodeCall,
  toWord: (value: Value) => Word,
  startsProcesses: boolean,
): Launch | undefined {
  if (!owner && !startsProcesses && isAmong(name, "run call exec sh shell run_cmd run_command"))
    return undefined;
  const isOnModule =
    isAmong(name, "run call exec") && (owner === undefined || isAmong(owner.name, SHELL_MODULES));
  const [first = named.get("args"), second] = args;
  if (!first || !(isOnModule || isAmong(name, SHELL_FUNCTIONS))) return undefined;
  const folder = named.get("cwd");
  const shared = { isAside: true, takesNoInput: true, folder: folder && toWord(folder) };
  const list = first.items ?? (second?.items?.length ? [first, ...second.items] : undefined);
  if (list) return { kind: "command", words: list.map(toWord), ...shared };
  return first.text === UNKNOWN ? undefined : { kind: "shell", script: toWord(first), ...shared };
}

/** What inline code does to files, and which commands it runs. Strings and comments in it are data. */
export function readCode(code: string, language: Language, surroundings: Surroundings): CodeReading {
  const tokens = listTokens(code, language, MAX_TOKENS);
  const calls = listCalls(tokens, (value) => resolveValue(value, surroundings));
  const { isPrivate } = surroundings;
  const toWord = ({ text }: Value): Word => ({
    text,
    written: isPrivate ? "" : text,
    feeders: [],
    isGlob: text.includes("*"),
    isPrivate,
  });
  const files = calls
    .flatMap(listEffects)
    .flatMap(([effect, value]) =>
      (value?.items ?? (value ? [value] : [])).map((item) => ({ effect, word: toWord(item) })),
    );
  // Without a way to start a process, a `run(…)` is the code's own function, such as a test's.
  const startsProcesses = !isAmong(language, "python javascript") || PROCESS_LIBRARY.test(code);
  const launches = calls.flatMap((call) => findLaunch(call, toWord, startsProcesses) ?? []);
  return { calls, files, launches, isPartial: tokens.length >= MAX_TOKENS };
}
