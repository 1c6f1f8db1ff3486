import { EVENT_LIMITS } from "../events/schema";
import { displayPath, isInRepo, type Place, resolvePath } from "../paths";
import { type FindSpans, redact } from "../redaction";
import { type FailingLine, readFailingLines } from "./failing-lines";
import { hideLocalPaths } from "./local-paths";

/** Of a longer output, the start and the end are read: that is where tools put their errors. */
const MAX_OUTPUT_LENGTH = 400_000;
const MAX_LINE_LENGTH = 2000;
const MAX_CANDIDATES = 500;
const MAX_FOLDERS = 20;
const EXCERPT = { lines: 5, lineLength: 190 } as const;

// oxlint-disable-next-line no-control-regex -- Colours begin with the escape character.
const COLOURS = /\u001b\[[\d;]*[A-Za-z]/g;

/** A word with an extension. The second group is its position, in any tool's spelling, if it has one. */
const PATH =
  /(?<![^\s"'`(<=,])((?:[A-Za-z]:)?[^\s"'`<>=,:]{0,300}?[^\s"'`<>=,:./\\(]\.[A-Za-z][A-Za-z0-9+]{0,9})(?:(:\d|:\[\d|\(\d+,\d|::|", line \d)|(?=[\s"'`),:]|\.?$))/g;

/** Few lines have one, and this is far quicker to find out. A file URL may spell it in escapes. */
const HAS_EXTENSION = /\.[A-Za-z]|file:/;

/** Lines in which a tool says which folder its paths start from. */
const FOLDER_HINT =
  /^\s*(?:RUN +v[\d.]+ |rootdir: |npm (?:error|ERR!) path |make(?:\[\d+\])?: Entering directory ['`]|> \S+@\S* \S+ (?=\/))([^',]+)/;
/** `go test` names files without their folder, and then the package. */
const GO_PACKAGE = /^FAIL\t(\S+)/;

/** `pnpm -r` and Turborepo start each line with the package and the script. */
const PACKAGE_PREFIX = /^([\w@./-]+)[ :](?:test|build|lint|type-?check)(?::\w+)?: /;
const FAILED_PACKAGE = /^([\w./-]+) [\w:-]+: Failed$/gm;
/** A JVM stack frame names a class's package, and its file without the folder. */
const JVM_FRAME = /\bat (?:\S+\/)?((?:[a-z]\w*\.)*)[A-Z][\w$]*\.[\w$<>]+\((\w+\.(?:java|kt):\d+)\)/;
const JVM_ROOTS = ["src/main/java", "src/test/java", "src/main/kotlin", "src/test/kotlin", "src", "test"];

const ROOT_MARK = "\uE001";

const THIRD_PARTY = /(?:^|\/)(?:node_modules|site-packages|\.venv|venv|vendor|\.git|\.cargo|\.yarn)\//;

export interface Failure {
  namedPaths?: string[];
  excerpt?: string;
}

/** Output as tools' wording is matched against: bounded, without colours, and with plain line ends. */
export function cleanOutput(output: string): string {
  const half = MAX_OUTPUT_LENGTH / 2;
  const text =
    output.length > MAX_OUTPUT_LENGTH ? `${output.slice(0, half)}\n${output.slice(-half)}` : output;
  return text
    .replace(COLOURS, "")
    .split(/\r\n?|\n/)
    .filter((line) => line.length <= MAX_LINE_LENGTH)
    .map((line) => line.replace(PACKAGE_PREFIX, ""))
    .join("\n");
}

/** Reads a failed command's output. `folders` are where its checks ran, from the repository's root. */
export function readFailure(
  output: string,
  place: Place,
  folders: string[] = [],
  findOwn?: FindSpans,
): Failure {
  return new FailureOutput(output, place).read(folders, findOwn);
}

/** A failed command's output, which is gone through once however many of its checks ask about it. */
export class FailureOutput {
  readonly text: string;
  private readonly lines: string[];
  private readonly failing: FailingLine[];
  private readonly candidates: string[];
  private readonly packages: string[];

  constructor(
    output: string,
    private readonly place: Place,
  ) {
    this.text = cleanOutput(output);
    this.lines = this.text.split("\n");
    this.failing = readFailingLines(this.lines);
    // Each path in the repository starts with the root, which may hold spaces that would end a word.
    const toRootless = hideLocalPaths(place, ROOT_MARK);
    const candidates = this.failing.flatMap(({ text: line, isError }) =>
      HAS_EXTENSION.test(line)
        ? [...toRootless(spellOutPaths(line)).matchAll(PATH)]
            .filter(([, , position]) => isError || position)
            .map(([, path = "", position]) => `${position ? "+" : "-"}${path}`)
        : [],
    );
    this.candidates = [...new Set(candidates)].slice(0, MAX_CANDIDATES);
    this.packages = [...output.slice(-MAX_OUTPUT_LENGTH).matchAll(FAILED_PACKAGE)].map(
      ([, folder = ""]) => folder,
    );
  }

  namePaths(folders: string[]): string[] {
    const bases = listBases(this.lines, this.place, [...this.packages, ...folders]);
    const paths = this.candidates.flatMap(
      (candidate) => locate(candidate.slice(1), candidate.startsWith("+"), bases, this.place) ?? [],
    );
    return [...new Set(paths)].slice(0, EVENT_LIMITS.items);
  }

  read(folders: string[], findOwn?: FindSpans): Failure {
    const namedPaths = this.namePaths(folders);
    const toRelative = hideLocalPaths(this.place, "");
    const errors = new Set(
      this.failing.filter(({ isQuotable }) => isQuotable).map(({ text }) => text.trim()),
    );
    const excerpt = [...errors]
      .slice(0, EXCERPT.lines)
      .map((line) => redact(toRelative(line), findOwn))
      .map((line) => (line.length > EXCERPT.lineLength ? `${line.slice(0, EXCERPT.lineLength)}…` : line))
      .join("\n");
    return { ...(namedPaths.length > 0 && { namedPaths }), ...(excerpt && { excerpt }) };
  }
}

/** The folders that a relative path may start from, likeliest first. */
function listBases(lines: string[], place: Place, folders: string[]): string[] {
  const ranIn = [...folders.map((folder) => resolvePath(folder, place, place.root)), place.cwd].filter(
    (folder) => !place.kindOf || place.kindOf(folder) !== "file",
  );
  // Cargo's paths start from the workspace, which is some folder above.
  const above = ["..", "../.."].map((path) => resolvePath(path, place, ranIn[0]));
  const jvm = lines.some((line) => JVM_FRAME.test(line))
    ? JVM_ROOTS.map((path) => resolvePath(path, place, ranIn[0]))
    : [];
  const hinted = lines.flatMap((line) => FOLDER_HINT.exec(line)?.[1]?.trim() ?? []);
  const packages = lines
    .flatMap((line) => GO_PACKAGE.exec(line)?.[1] ?? [])
    .slice(0, MAX_FOLDERS)
    .flatMap((name) => name.split("/").map((_, index, parts) => parts.slice(index).join("/")))
    .flatMap((suffix) => [ranIn[0], place.root].map((from) => resolvePath(suffix, place, from)))
    .filter((folder) => place.kindOf?.(folder) === "folder");
  return [...new Set([...hinted.slice(0, MAX_FOLDERS), ...packages, ...ranIn, place.root, ...above, ...jvm])];
}

/** A word that is no file on disk counts only with a folder and a position, since `cart.total` looks like one too. */
function locate(word: string, hasPosition: boolean, bases: string[], place: Place): string | undefined {
  const path = word.replace(/^\(/, "").replace(ROOT_MARK, () => place.root);
  const options = bases.map((base) => resolvePath(path, place, base));
  const isConvincing = hasPosition && /[\\/]/.test(path) && !/^@|\.(?:com|org|net|io|dev)$/.test(path);
  const found =
    options.find((option) => place.kindOf?.(option) === "file") ?? (isConvincing ? options[0] : undefined);
  const shown = found && displayPath(found, place);
  return shown && isInRepo(shown) && !THIRD_PARTY.test(shown) ? shown : undefined;
}

function spellOutPaths(line: string): string {
  return line
    .replace(/file:\/\/\S+/g, decode)
    .replace(JVM_FRAME, (_, name: string, file: string) => `at ${name.replaceAll(".", "/")}${file}`);
}

/** Node's stack traces hold file URLs. */
function decode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
