import { isInRepo } from "../paths";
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
