import { describe, expect, test } from "vitest";
import { episodesOf, readFixture, recordSession } from "./blame-support";

/** Each tool's real output, from a project that passes and from the same one with one file broken. */
const TOOLS = readFixture("blame-tools");
const tool = (name) => TOOLS.find((row) => row.tool === name);
const run = (name, state, bash = tool(name).line, more = {}) => ({ bash, ...tool(name)[state], ...more });
const pass = (bash = "npm test", more = {}) => run("vitest", "passing", bash, more);
/** Names only test/cart.test.js. */
const fail = (bash = "npm test", more = {}) => run("vitest", "failing", bash, more);
/** Names src/cart.js too. */
const crash = (bash = "npm test", more = {}) => run("jest", "failing", bash, more);
const types = (...names) => ({
  bash: "npx tsc",
  exit: names.length > 0 ? 2 : 0,
  output: names.map((name) => tool("tsc").failing.output.replace("cart", name)).join(""),
});
const edit = (path, more = {}) => ({ edit: path, ...more });
const [CART, TAX, TEST] = ["src/cart.js", "src/tax.js", "test/cart.test.js"];
const FILES = [
  CART,
  TAX,
  TEST,
  "test/tax.test.js",
  "src/cart.ts",
  "web/src/cart.js",
  "web/test/cart.test.js",
];
const B = { session: "b" };

const tell = (session) =>
  episodesOf(session).map(
    ({ edit: cause, blame, fix }) => `${cause?.path ?? blame ?? "?"}${fix ? "" : " open"}`,
  );

describe.each(TOOLS)("$tool", ({ line, files, edited, passing, failing }) => {
  const tail = (output) => output.trimEnd().split("\n").slice(-12).join("\n");
  test.each([
    ["", (ending) => ending],
    [" 2>&1 | tail -12", ({ output }) => ({ exit: 0, output: tail(output) })],
    [" || true", ({ output }) => ({ exit: 0, output: output.replaceAll("\n", "\r\n") })],
    ['; echo "exit $?"', ({ output, exit }) => ({ exit: 0, output: `${output}exit ${exit}` })],
  ])("breaks and is repaired when run as `…%s`", (suffix, mask) => {
    const [good, bad] = [passing, failing].map((ending) => ({ bash: line + suffix, ...mask(ending) }));
    expect(tell({ files, steps: [good, edit(edited), bad, edit(edited), good] })).toEqual([edited]);
  });
});

test.each<[string, object[], string[]]>([
  ["the named file among several", [edit(TAX), edit(CART), crash()], [`${CART} open`]],
  ["a file named only by a passing test's log", [edit("test/tax.test.js"), crash()], ["? open"]],
  ["prose beside the only edit", [pass(), edit("README.md"), edit(CART), fail()], [`${CART} open`]],
  [
    "the file that the failing test is named after",
    [pass(), edit(TAX), edit(CART), fail()],
    [`${CART} open`],
  ],
  ["a namesake with no earlier pass", [edit(TAX), edit(CART), fail()], ["? open"]],
  [
    "a new error in a check that stays red",
    [types("a"), edit("src/b.ts"), types("a", "b"), edit("src/b.ts"), types("a")],
    ["? open", "src/b.ts"],
  ],
  [
    "an error that an older one hid",
    [types("a"), edit("src/a.ts"), edit("src/b.ts"), types("b")],
    ["? open"],
  ],
  [
    "errors that follow from another file's",
    [edit("src/a.ts"), edit("src/b.ts"), types("a", "b"), edit("src/a.ts"), types()],
    ["src/a.ts"],
  ],
  [
    "a pass of some of a workspace's tests",
    [edit(`web/${CART}`), crash("npm test -w web"), edit(`web/${CART}`), pass("npm test -w web -- tax")],
    [`web/${CART} open`],
  ],
  ["already failing", [crash(), edit(CART), crash()], ["? open"]],
  ["already failing, under the script's tool", [crash(), edit(CART), crash("npx jest cart")], ["? open"]],
  [
    "failing with the edit stashed",
    [edit(CART), crash(), crash("git stash && npm test; git stash pop", { exit: 0 })],
    ["already-failing open"],
  ],
  [
    "passing with the edit stashed",
    [edit(CART), crash(), pass("git stash && npm test; git stash pop"), crash()],
    [`${CART} open`],
  ],
  ["a new test that fails first", [pass(), { write: TEST }, fail(), edit(CART), pass()], ["test-first"]],
  ["a case added to an old test file", [pass(), edit(TEST), fail(), edit(CART), pass()], ["test-first"]],
  ["a test that had to be mended", [pass(), edit(TEST), fail(), edit(TEST), pass()], [TEST]],
  ["flaky", [pass(), edit(CART), fail(), pass()], ["flaky"]],
  ["flaky, rerun alone", [pass(), edit(CART), fail(), pass("npm test -- cart")], ["flaky open"]],
  ["repaired by git", [pass(), edit(CART), fail(), { bash: `git checkout -- ${CART}` }, pass()], [CART]],
  ["a pull beside the only edit", [pass(), edit(CART), { bash: "git pull" }, fail()], ["? open"]],
  [
    "sed in the check's line",
    [pass(), fail(`sed -i s/1/2/ ${CART} && npm test > out.log`)],
    [`${CART} open`],
  ],
  ["sed after the check", [pass(`npm test && sed -i s/1/2/ ${CART}`), fail()], [`${CART} open`]],
  ["sed that never ran", [pass(), fail(`npm test && sed -i s/1/2/ ${CART}`)], ["? open"]],
  ["sed on two files", [{ bash: `sed -i s/1/2/ ${TAX} ${CART}` }, crash()], [`${CART} open`]],
  ["a heredoc", [pass(), { bash: `cat > ${CART} <<'EOF'\nx\nEOF` }, fail()], [`${CART} open`]],
  [
    "a Python script",
    [pass(), { bash: `python3 - <<'EOF'\nopen("${CART}", "w").write("x")\nEOF` }, fail()],
    [`${CART} open`],
  ],
  [
    "logs and build output",
    [pass(), edit(CART), { bash: "date > a.log; cp a dist/a.js" }, fail()],
    [`${CART} open`],
  ],
  [
    "a package's own paths",
    [edit(CART), edit(`web/${CART}`), crash("cd web && npm test")],
    [`web/${CART} open`],
  ],
  [
    "a workspace's own paths",
    [edit(CART), edit(`web/${CART}`), crash("npm test -w web")],
    [`web/${CART} open`],
  ],
  [
    "a pass in another package",
    [edit(CART), crash(), edit(CART), pass("npm test", { cwd: "web" })],
    [`${CART} open`],
  ],
  [
    "a pass of one test by name",
    [edit(CART), crash(`jest ${TEST}`), edit(CART), pass(`jest ${TEST} -t a`)],
    [`${CART} open`],
  ],
  [
    "a missing tool",
    [pass(), edit(CART), { bash: "npm test", exit: 127, output: "sh: 1: vitest: not found" }],
    [],
  ],
  ["the last check of a chain", [edit(CART), crash("npx tsc && npm test"), edit(CART), pass()], [CART]],
  [
    "the first check of a chain",
    [edit("src/cart.ts"), run("tsc", "failing", "npx tsc && npm test"), pass()],
    ["src/cart.ts open"],
  ],
  ["a subagent's edit", [pass(), edit(CART, { subagent: "s" }), fail()], [`${CART} open`]],
  ["a subagent's worktree", [pass(), edit(CART, { subagent: "s", branch: "s" }), fail()], ["? open"]],
  ["another session's edit", [pass(), edit(TAX), edit(CART, B), crash()], ["other-session open"]],
  [
    "a failure that two sessions see",
    [pass(), pass("npm test", B), edit(TAX, B), edit(CART), crash(), crash("npm test", B)],
    [`${CART} open`],
  ],
  [
    "a session in another worktree",
    [pass(), edit(CART), edit(TAX, { ...B, branch: "b" }), fail()],
    [`${CART} open`],
  ],
])("%s", (_, steps, expected) => {
  expect(tell({ files: FILES, steps })).toEqual(expected);
});

test("a team's own command is a check once the policy names it", () => {
  const steps = [
    { bash: "./scripts/verify.sh" },
    edit(CART),
    { bash: "./scripts/verify.sh", exit: 1, output: "no" },
  ];
  expect(tell({ steps })).toEqual([]);
  expect(tell({ steps, checks: ["./scripts/verify.sh *"] })).toEqual([`${CART} open`]);
});

test("nothing is kept of output unless a command or a check failed", () => {
  const { output } = tool("jest").failing;
  const steps = [{ bash: "cat old.log", output }, run("jest", "passing", "npm test | tail -40")];
  expect(recordSession({ files: FILES, steps }).map(({ outcome }) => outcome)).toEqual([
    { status: "ok" },
    { status: "ok" },
  ]);
});
