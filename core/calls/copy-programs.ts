import { baseName, type Place } from "../paths";
import {
  defineTable,
  isAmong,
  joinWords,
  literal,
  readOptions,
  readSubcommand,
  resolveWord,
  sliceWord,
  withText,
  type Command,
  type FileEffect,
  type FileUse,
  type Word,
} from "../shell";
import { lookAtDisk } from "./disk";
import { uses, type FileProgram } from "./file-program";

const TEMPLATE = /\.(?:example|sample|template|dist)$/;

/** `host:path` or `s3://bucket`, but not `C:/path`. */
function isRemote({ text }: Word): boolean {
  return /^[^/]{2,}:/.test(text);
}

/** Without a disk to ask, a file copied to a name with no extension is taken to go into a folder. */
function isFolder(target: Word, source: Word, { cwd }: Command, place: Place): boolean {
  if (/(?:^|\/)\.{0,2}$|^~$/.test(target.text)) return true;
  const path = resolveWord(target, cwd, place);
  const kind = lookAtDisk(() => place.kindOf?.(path));
  if (kind) return kind === "folder";
  const [from, to] = [baseName(source.text), baseName(path)];
  if (!from.includes(".") || from.startsWith(to) || /^\/dev\/|\/\.git\//.test(path)) return false;
  return isAmong(to, ".claude .git") || !to.includes(".");
}

/** The paths that copying, moving or linking `sources` to `target` writes. */
export function listDestinations(sources: Word[], target: Word, command: Command, place: Place): Word[] {
  return sources.map((source) => {
    const isInto = sources.length > 1 || source.isGlob || isFolder(target, source, command, place);
    // rsync copies what `folder/` holds, and not the folder.
    if (!isInto || (command.program === "rsync" && source.text.endsWith("/"))) return target;
    const name = withText(source, baseName(source.text.replace(/^[^/]{2,}:/, "")));
    return joinWords([target, name], "/");
  });
}

/** Starting a file from its template loses nothing, unless that file is already there. */
function isFreshFromTemplate(
  source: Word | undefined,
  path: Word,
  keepsExisting: boolean,
  command: Command,
  place: Place,
) {
  if (!source || !TEMPLATE.test(source.text)) return false;
  const isAbsent = place.kindOf && !lookAtDisk(() => place.kindOf?.(resolveWord(path, command.cwd, place)));
  return keepsExisting || Boolean(isAbsent);
}

function transfer(sourceEffect: FileEffect | undefined, values: string, dryRun = ""): FileProgram {
  return (command, place) => {
    const options = readOptions(command.args, { values });
    if (options.has(dryRun)) return [];
    if (command.program === "install" && options.has("-d")) return uses("create", options.operands);
    const folder = options.value("-t --target-directory");
    const sources = [...options.operands];
    const target = folder
      ? withText(folder, `${folder.text}/`)
      : sources.length > 1
        ? sources.pop()
        : literal(".");
    if (!target) return [];
    const destinations = isRemote(target) ? [] : listDestinations(sources, target, command, place);
    const keepsExisting = options.has("-n --no-clobber");
    return [
      ...(sourceEffect ? uses(sourceEffect, sources.map(withoutHost)) : []),
      ...destinations.map((word, index): FileUse => {
        const isFresh = isFreshFromTemplate(sources[index], word, keepsExisting, command, place);
        return { effect: isFresh ? "create" : "write", word };
      }),
    ];
  };
}

/** A secret is as secret on another machine, where paths start in the home folder. */
function withoutHost(word: Word): Word {
  if (!isRemote(word)) return word;
  const path = word.text.slice(word.text.indexOf(":") + 1);
  return withText(word, /^[/~]/.test(path) ? path : `~/${path}`);
}

/** `aws s3 cp`, `docker cp` and the like: a copy, after the words that name it. */
function copiesAfter(tool: string, verbs: RegExp, values: string): FileProgram {
  const copy = transfer("read", values, "--dryrun --dry-run");
  return (command, place) => {
    const { operands } = readSubcommand(tool, command.args).options;
    const at = operands.slice(0, 2).findIndex(({ text }) => verbs.test(text));
    return at < 0 ? [] : copy({ ...command, args: operands.slice(at + 1) }, place);
  };
}

function tar({ args }: Command): FileUse[] {
  // The first argument may be a bundle without its dash: `tar czf out.tgz src`.
  const dashed = args.map((word, index) =>
    index === 0 && /^\w+$/.test(word.text) ? withText(word, `-${word.text}`) : word,
  );
  const options = readOptions(dashed, {
    values: "-f --file -C --directory --exclude -X -T --strip-components -I",
  });
  const folder = options.value("-C --directory");
  const members = options.operands.map((word) =>
    folder && !/^[/~]/.test(word.text) ? joinWords([folder, word], "/") : word,
  );
  if (options.has("-c --create -r --append -u"))
    return [...uses("read", members), ...uses("write", options.values("-f --file"))];
  const extracts = options.has("-x --extract") && !options.has("-O --to-stdout");
  return extracts ? uses("write", members.length === 0 && folder ? [folder] : members) : [];
}

function zip({ args }: Command): FileUse[] {
  const excluded = args.findIndex(({ text }) => text === "-x" || text === "--exclude");
  const { operands } = readOptions(excluded < 0 ? args : args.slice(0, excluded), { values: "-P -b" });
  return [...uses("write", operands.slice(0, 1)), ...uses("read", operands.slice(1))];
}

/** The file in `@file`, `name=@file` or `name=<file;type=text/plain`. */
function listAttached(words: readonly Word[]): Word[] {
  return words.flatMap((word) => {
    const start = /^(?:[\w[\].-]*(?::?=)?@|[\w[\].-]+=<)/.exec(word.text)?.[0];
    if (start === undefined || /^[\w.-]+@[\w-]+\.[a-z]+$/.test(word.text)) return [];
    const file = sliceWord(word, start.length);
    return [withText(file, file.text.split(";", 1)[0] ?? "")];
  });
}

const CURL_DATA = "-d --data --data-binary --data-ascii --data-urlencode --json -F --form -H --header";

function curl({ args }: Command): FileUse[] {
  const options = readOptions(args, {
    values: `${CURL_DATA} -T --upload-file -o --output -X -u -A -e -w -b -c -m -K -E -x`,
  });
  const local = options.operands
    .filter(({ text }) => text.startsWith("file://"))
    .map((word) => sliceWord(word, "file://".length));
  return [
    ...uses("read", [
      ...listAttached(options.values(CURL_DATA)),
      ...options.values("-T --upload-file"),
      ...local,
    ]),
    ...uses("write", options.values("-o --output")),
  ];
}

function gh({ args }: Command): FileUse[] {
  const options = readOptions(args, {
    values: "-F --body-file --field --input --notes-file -d --desc -b --body -t --title -f -R",
  });
  const [group, verb, ...files] = options.operands;
  const isUpload = isAmong(`${group?.text}:${verb?.text}`, "gist:create gist:new release:upload");
  const bodies = options.values("-F --body-file --field --input --notes-file");
  return uses("read", [
    ...(isUpload ? files : []),
    ...bodies.filter(({ text }) => !text.includes("=")),
    ...listAttached(bodies),
  ]);
}

/** Programs that copy, pack or send files. */
export const findCopyProgram = defineTable<FileProgram>({
  "cp, ditto": transfer("read", "-t --target-directory -S --suffix"),
  install: transfer("read", "-t --target-directory -m --mode -o --owner -g --group -S"),
  mv: transfer("remove", "-t --target-directory -S --suffix"),
  ln: transfer(undefined, "-t --target-directory -S --suffix"),
  scp: transfer("read", "-i -P -o -F -J -l -c -S"),
  rsync: transfer(
    "read",
    "-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --chmod --chown --rsync-path",
    "-n --dry-run --list-only",
  ),
  aws: copiesAfter(
    "aws",
    /^(?:cp|mv|sync)$/,
    "--exclude --include --acl --profile --region --sse --content-type",
  ),
  "gsutil, gcloud": copiesAfter("gsutil", /^(?:cp|mv|rsync)$/, "-x --project"),
  "docker, kubectl": copiesAfter("kubectl", /^cp$/, "-n --namespace -c --container"),
  rclone: copiesAfter("rclone", /^(?:copy|copyto|sync)$/, "--exclude --include --config"),
  tar,
  zip,
  unzip: ({ args }) => uses("write", readOptions(args, { values: "-d -x -P" }).values("-d")),
  "gzip, bzip2, xz, zstd": ({ args }) => uses("read", readOptions(args, { values: "-S -o" }).operands),
  dd: ({ args }) =>
    args.flatMap((word) =>
      /^[io]f=/.test(word.text) ? uses(word.text[0] === "i" ? "read" : "write", [sliceWord(word, 3)]) : [],
    ),
  curl,
  wget: ({ args }) => {
    const options = readOptions(args, {
      values: "-O --output-document --post-file --body-file -o -P -U -T -t",
    });
    return [
      ...uses("read", options.values("--post-file --body-file")),
      ...uses("write", options.values("-O --output-document")),
    ];
  },
  "http, https, xh": ({ args }) => uses("read", listAttached(args)),
  gh,
});
