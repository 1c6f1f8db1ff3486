import { baseName, isInRepo } from "../paths";
import type { Check } from "./steps";

const TEST_FILE =
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]*$|Tests?\.\w+$/;
const TEST_SUPPORT =
  /(?:^|\/)(?:conftest|setup|helpers?|utils?)\.\w+$|\/(?:fixtures|support|helpers|__\w*(?:mocks|snapshots)__)\//;
const PROSE = /\.(?:md|rst|adoc)$|(?:^|\/)(?:LICENSE|\.gitignore)$|^\.(?:github|claude|vscode)\//i;

/** Each language's own tools, and its source files. */
const LANGUAGES: [tools: RegExp, files: RegExp][] = [
  [/^(?:jest|vitest|mocha|node|tsc|eslint)$/, /\.(?:[cm]?[jt]sx?|vue|svelte)$/],
  [/^(?:pytest|unittest|mypy|pyright|ruff|flake8|pylint)\b/, /\.pyi?$/],
  [/^(?:go|golangci-lint) /, /\.go$/],
  [/^cargo /, /\.rs$/],
  [/^(?:javac|mvn|gradle)\b/, /\.(?:java|kt)$/],
];

export const isTestFile = (path: string) => TEST_FILE.test(path) && !TEST_SUPPORT.test(path);

/** Whether an edit could change a check's result without the output naming the file. */
export function mayAffect(path: string, { family }: Check): boolean {
  if (!isInRepo(path) || PROSE.test(path)) return false;
  const ofCheck = LANGUAGES.find(([tools]) => tools.test(family));
  const ofFile = LANGUAGES.find(([, files]) => files.test(path));
  return !ofCheck || !ofFile || ofCheck === ofFile;
}

/** `test_cart.py`, `cart_test.go`, `CartTest.java` and `cart.spec.ts` are all about `cart`. */
const subjectOf = (path: string) =>
  baseName(path)
    .replace(/^test_|(?:[._-](?:test|spec)|Tests?)?\.\w+$/g, "")
    .toLowerCase();

/** The folder that holds both a package's sources and its tests. */
const packageOf = (path: string) =>
  path.replace(/(?:^|\/)(?:(?:src|lib|tests?|__tests__|specs?)\/.*|[^/]*)$/, "");

/** Whether a test is named after a source file of its own package. */
export function isTestOf(test: string, source: string): boolean {
  if (!isTestFile(test) || isTestFile(source) || subjectOf(test) !== subjectOf(source)) return false;
  const folder = packageOf(test);
  return folder === "" || source.startsWith(`${folder}/`);
}
