import type { Run } from "../events/schema";
import { displayPath, resolvePath, type Place } from "../paths";
import {
  cutText,
  defineTable,
  ELLIPSIS,
  FOLDER_OPTIONS,
  isAmong,
  readOptions,
  toolOf,
  UNKNOWN,
  type Command,
  type Word,
} from "../shell";
import type { Family } from "./family";

type Check = NonNullable<Run["check"]>;

const findKind = defineTable<Check["kind"]>({
  "jest, vitest, mocha, ava, tap, jasmine, playwright test, cypress run, pytest, unittest, tox, nox, rspec":
    "test",
  "phpunit, pest, ctest, cargo nextest, mvn verify, gradle check, make check, nextest, gotestsum": "test",
  "tsc, tsgo, vue-tsc, svelte-check, flow, mypy, pyright, basedpyright, cargo check, deno check, astro check":
    "types",
  "phpstan, srb, dart analyze, flutter analyze, terraform validate": "types",
  "eslint, oxlint, stylelint, biome check, biome ci, ruff, ruff check, flake8, pylint, go vet, staticcheck":
    "lint",
  "golangci-lint run, cargo clippy, rubocop, standardrb, shellcheck, hadolint, markdownlint, pre-commit run":
    "lint",
  "make, ninja, webpack, rollup, esbuild, tsup, gcc, cc, g++, clang, clang++, javac, rustc, xcodebuild, msbuild":
    "build",
  "mvn package, mvn install, gradle assemble, make all, dotnet publish": "build",
});

/** What a script's, target's or subcommand's own name says. The first that fits decides. */
const KINDS_BY_NAME: [Check["kind"], RegExp][] = [
  [
    "types",
    /(?:^|[:_-])(?:type-?check|types?[:_-]check|check[:_-]types?|tsc|mypy)(?:$|[:_-])|^(?:test:)?types$/i,
  ],
  ["lint", /(?:^|[:_-])(?:lint|eslint|clippy|vet)(?:$|[:_-])|^(?:format|fmt|prettier)[:_-]check$|^check$/i],
  ["test", /^(?:tests?|spec|e2e|unit|coverage)(?:$|[:_-]|[A-Z])|(?:[:_-]tests?|Test)$/],
  ["build", /^(?:build|compile|assemble)(?:$|[:_-]|[A-Z])/],
];

/** Scripts that run on, or act on an environment that is merely called `test`. */
const NEVER_CHECKS = /watch| (?:start|dev|serve|db|migrate|seed|deploy|install|clean)[:_-]/;

/** These check only when told not to rewrite. */
const FORMATTERS = /^(?:prettier|oxfmt|black|isort|(?:ruff|cargo|dotnet|deno|terraform) (?:format|fmt))$/;

/** Options that pick or skip tests by name. */
const FILTERING =
  "-t --testNamePattern --test-name-pattern -k -m -g --grep -run -skip --skip --deselect --ignore --shard";

/** The same, without a value. */
const NARROWING = "--lf --last-failed --onlyChanged --onlyFailures --changed --lib --doc -short";

/** Options that limit a check to some tests or packages. */
const SELECTING = `${FILTERING} --testPathPattern --testPathPatterns --run-only --filter -F --workspace -p --package
  --project --test --tests --spec --example -pl --projects -Dtest --manifest-path`;

/** Options that run a check as if from another folder. */
const ROOT_OPTIONS = `${FOLDER_OPTIONS} --root --rootDir`;

/** Other options with a value, which is then no selection. */
const CONFIGURING = `--reporter -R -c --config --maxWorkers --workers -j --jobs -n --timeout -timeout --testTimeout --tb
  -count -tags -o --output --outDir --format -f --ext --max-warnings --maxfail --cov-report --features --target --pool
  --environment --require -r --retries --configuration --verbosity --mode --log-level --loglevel -W --exclude
  -d -cp -classpath --class-path -sourcepath -I -L --test-reporter --output-format --config-file --cov-fail-under`;

const LIMITING = `${FILTERING} ${NARROWING}`;

const listOptions = (selecting: string) => ({
  selecting,
  values: `${selecting} ${CONFIGURING} ${ROOT_OPTIONS} -t --build-arg --platform`,
});

/** Made once, since a list is looked up by its whole text. */
const OPTION_LISTS = {
  // To `docker build`, `-t` is a tag.
  docker: listOptions(""),
  npm: listOptions(`${SELECTING} -w`),
  // `node --test` and `cargo test --workspace` take no value.
  node: listOptions(SELECTING.replace("--test ", "")),
  cargo: listOptions(SELECTING.replace("--workspace ", "")),
  other: listOptions(SELECTING),
};

function optionListsOf({ name }: Family, { program }: Command) {
  if (toolOf(program).startsWith("docker")) return OPTION_LISTS.docker;
  if (name.startsWith("npm ")) return OPTION_LISTS.npm;
  if (name.startsWith("cargo ")) return OPTION_LISTS.cargo;
  return name === "node" ? OPTION_LISTS.node : OPTION_LISTS.other;
}

function findCheckKind({ name }: Family, { args }: Command): Check["kind"] | undefined {
  const flags = args.map(({ text }) => text);
  if (flags.some((flag) => isAmong(flag, "--version --help --watch --init --collect-only --listTests")))
    return undefined;
  if (FORMATTERS.test(name))
    return flags.some((flag) => /^--?(?:check|verify-no-changes)/.test(flag)) ? "lint" : undefined;
  if (name === "node") return flags.includes("--test") ? "test" : undefined;
  const [tool, ...verbs] = name.split(" ");
  if (isAmong(tool, "git gh glab aws az gcloud pip kubectl") || NEVER_CHECKS.test(name)) return undefined;
  return findKind(name) ?? KINDS_BY_NAME.find(([, names]) => names.test(verbs.at(-1) ?? ""))?.[0];
}

function showSelected({ text, written, isPrivate, usesVariable }: Word): string {
  return isPrivate ? ELLIPSIS : cutText(usesVariable || text.includes(UNKNOWN) ? written : text);
}

/** The check that a command is, if it is one: its kind, its folder and what it was limited to. */
export function readCheck(
  family: Family,
  command: Command,
  place: Place,
  isTeamCheck = false,
): Pick<Run, "check" | "isFiltered"> {
  const kind = findCheckKind(family, command) ?? (isTeamCheck ? "test" : undefined);
  if (!kind) return {};
  const { selecting, values } = optionListsOf(family, command);
  // A package manager hands what follows `--` to the script, options and all.
  const options = readOptions(
    family.rest.filter(({ text }) => text !== "--"),
    {
      values,
      hasLongSingleDash: true,
    },
  );
  options.flags.push(...family.leading);

  const target = options.value(ROOT_OPTIONS);
  const cwd = target && !target.isPrivate ? resolvePath(target.text, place, command.cwd) : command.cwd;
  const inFolder = { ...place, root: cwd, cwd };
  const operands = options.operands
    .filter(({ text }, index) => !/^\w+=/.test(text) && !(index === 0 && isAmong(text, "run discover")))
    .map(showSelected)
    .map((text) => (/^(?:\.?\/|[A-Za-z]:[\\/])|\/$|\\/.test(text) ? displayPath(text, inFolder) : text));
  const selection = [
    ...operands,
    ...options.values(selecting).map(showSelected),
    ...options.flags.map(({ name }) => name).filter((name) => isAmong(name, NARROWING)),
    cutText(family.module ?? ""),
  ];
  const check = {
    kind,
    folder: displayPath(cwd, place).replaceAll(UNKNOWN, ELLIPSIS),
    selection: [...new Set(selection)]
      .filter((text) => !/^(?:|\.|\.\.\.|tsconfig\.json|no:\w+)$/.test(text))
      .sort(),
  };
  // Within a package, as in `npm test -w web -- cart`, an operand narrows the selection and does not add to it.
  const isInPackage = family.name === "cargo test" || !!family.module || options.values(selecting).length > 0;
  const isFiltered = options.has(LIMITING) || (isInPackage && operands.length > 0);
  return { check, isFiltered: kind === "test" && isFiltered };
}
