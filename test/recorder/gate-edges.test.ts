import { expect, test } from "vitest";
import { gateEvents, POLICY, resultsOf, sessionOn, setGates, toldBy } from "../support/gates";
import { commitAll, connected, decisionOf, gated } from "./setup";

test("each commit and push of a line is checked where it happens, and only this repository's", async () => {
  const { machine, session } = await gated(
    ["commit", "push"].map((on) => ({ id: on, on, run: `echo "${on} in \${PWD##*/}." >&2; false` })),
  );
  machine.git("init", "-q", "vendor/lib");
  machine.git("worktree", "add", "-q", "../beside");
  const here = machine.path(".").split("/").filter(Boolean).at(-1);
  for (const [line, checked] of [
    ["cd vendor/lib && git commit -m A && cd ../.. && git commit -m B", [`commit in ${here}`]],
    ["git -C vendor/lib commit -m A && git push", [`push in ${here}`]],
    ["git -C ../beside commit -m A && git commit -m B", ["commit in beside", `commit in ${here}`]],
    ["git commit -m A && git -C .claude commit -m B", [`commit in ${here}`]],
    ['cd "$(mktemp -d)" && git init && git commit -m A', []],
    ["git clone . ../scratch && cd ../scratch && git commit -m A && git push", []],
    ['git -C "$(cat folder)" commit -m A', [`commit in ${here}`]],
  ] as const)
    expect.soft(toldBy(await session.before(line)).match(/^\w+ in .*(?=\.$)/gm) ?? [], line).toEqual(checked);
  expect(new Set(gateEvents(machine).map(({ id }) => id)).size).toBe(gateEvents(machine).length);
});

test("in another worktree, a gate sees what the line writes and stages there", async () => {
  const { machine, session } = await gated([
    { id: "scan", on: "commit", run: "git diff --cached --name-only; false" },
    { id: "web", on: "commit", files: "web/**", run: "false", stage: "block" },
  ]);
  machine.git("worktree", "add", "-q", "../beside");
  machine.write("../beside/new.ts", "");
  machine.write("here.ts", "");
  const staged = await session.before("git add here.ts; cd ../beside && git add . && git commit -m A");
  expect(toldBy(staged).split("\n").slice(2)).toEqual(["new.ts"]);
  expect(decisionOf(await session.before("cd ../beside && echo >web/a.ts && git commit -am A"))).toBe("deny");
});

test("lint-staged and pre-commit see what the line is about to stage, and a test suite does not", async () => {
  const { machine, session } = await gated(
    ["lint-staged", "pre-commit", "tests"].map((id) => ({ id, on: "commit", run: `bash check ${id}` })),
  );
  machine.write("check", "git diff --cached --quiet");
  await session.before("git add . && git commit -m A");
  expect(resultsOf(machine)).toEqual(["lint-staged failed", "pre-commit failed", "tests passed"]);
});

test("a pass holds for other sessions in the checkout", async () => {
  const { machine, session } = await gated([{ id: "tests", on: "stop", run: "true" }]);
  await session.stop();
  await sessionOn(machine).stop();
  expect(resultsOf(machine)).toEqual(["tests passed"]);
});

test("a new file that another session writes during a passing gate is still checked for that session", async () => {
  // The gate stands in for the other session, whose file comes too late for this run.
  const { machine, session } = await gated([
    { id: "tests", on: "stop", run: "test ! -e broken.ts && touch broken.ts", stage: "block" },
  ]);
  expect((await session.stop()).stdout).toBe("");
  expect((await sessionOn(machine).stop()).answer?.decision).toBe("block");
});

test("a subagent that may only plan is not sent back, and its review is still kept", async () => {
  const { machine, session } = await gated([
    { id: "tests", on: "subagent-stop", run: "false", stage: "block" },
    { id: "review", on: "subagent-stop", agent: "reviewer", review: true },
  ]);
  const { answer } = await session.fire("SubagentStop-general-purpose", {
    agent_type: "reviewer",
    last_assistant_message: "Critical: a.ts:1 leaks",
    permission_mode: "plan",
  });
  expect([answer.decision, resultsOf(machine)]).toEqual([undefined, ["review failed"]]);
});

test("a review counts only once its files have changed, and clears whatever became of them", async () => {
  const { machine, session } = await gated([
    { id: "auth", on: "subagent-stop", agent: "reviewer", review: true, files: "auth/**", stage: "block" },
  ]);
  const holdsAfter = async (review: string) => {
    await session.subagentStop("reviewer", review);
    return (await session.stop()).answer?.decision === "block";
  };
  expect(await holdsAfter("Critical: web/a.ts:1 leaks")).toBe(false);
  machine.write("auth/a.ts", "");
  expect(await holdsAfter("Critical: auth/a.ts:1 leaks")).toBe(true);
  machine.git("clean", "-fdq");
  expect(await holdsAfter("It is still there.")).toBe(true);
  expect(await holdsAfter("No findings.")).toBe(false);
});

test("a context command that fails sends none of the file that it printed", async () => {
  const { machine, session } = await gated([
    { id: "notes", on: "session-start", run: "cat notes.md gone.md" },
    { id: "more", on: "session-start", run: "cat notes.md; made-up-tool" },
  ]);
  machine.write("notes.md", "Error: the made-up merger is off\n");
  commitAll(machine);
  await session.start();
  expect(resultsOf(machine)).toEqual(["notes failed", "more missing"]);
  expect(gateEvents(machine)[0]!.gate!.excerpt).toMatch(/^cat: gone\.md/);
  expect(JSON.stringify(machine.spooled())).not.toContain("merger");
});

test("a worktree shares its clone's trust, and a folder that only says it is one does not", async () => {
  const { machine } = await connected();
  await setGates(machine, [{ id: "start", on: "session-start", run: "touch ran" }]);
  machine.write("sub/keep", "");
  commitAll(machine);
  machine.git("worktree", "add", "-q", "../beside");
  machine.write("../unpacked/sub/keep", "");
  machine.write(`../unpacked/${POLICY}`, machine.read(POLICY));
  const runsIn = async (folder: string) => {
    await sessionOn(machine, { launchedIn: `${folder}/sub` }).start({ cwd: machine.path(`${folder}/sub`) });
    return machine.has(`${folder}/ran`);
  };
  expect(await runsIn("../beside")).toBe(true);
  for (const gitFolder of [".git", ".git/worktrees/beside"]) {
    machine.write("../unpacked/.git", `gitdir: ${machine.path(gitFolder)}`);
    expect(await runsIn("../unpacked"), gitFolder).toBe(false);
  }
});
