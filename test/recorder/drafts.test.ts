import { describe, expect, test } from "vitest";
import { hashPolicy, withStage } from "@/core/policy";
import { FORCE_PUSH, ONE_SHOT, POLICY, SETTINGS } from "./constants";
import { connected, decisionOf, forcePushAt, installed, newMachine, newServer } from "./setup";

const TYPO = { id: "git-force-push", stage: "blok" };

async function blocking() {
  const machine = await installed(undefined, ONE_SHOT);
  await machine.run("stage", "git-force-push", "block");
  return machine;
}

describe("the last good policy", () => {
  test("is never a draft with mistakes, nor one that a command only read", async () => {
    const machine = await blocking();
    for (const rules of [[TYPO], forcePushAt("log")]) {
      machine.setRules(rules);
      for (const args of [["validate"], ["check", "ls"], ["doctor"]]) await machine.cli(args);
    }
    machine.setRules([...forcePushAt("off"), { id: "mine", stage: "log", comand: "ls" }]);
    await machine.fire(machine.bash("ls"));
    machine.write(POLICY, "{");
    expect(decisionOf(await machine.fire(machine.bash(FORCE_PUSH)))).toBe("deny");
  });

  test.each([
    TYPO,
    { id: "git-force-psh", stage: "block" },
    { di: "git-force-push", stage: "block" },
    { id: "git-force-push", stage: "block", excpt: [] },
  ])("stands in for %j, beside the valid rules as they now are", async (rule) => {
    const machine = await blocking();
    machine.setRules([rule, { id: "git-discard", stage: "ask" }]);
    const result = await machine.fire(machine.bash(FORCE_PUSH));
    expect(decisionOf(result)).toBe("deny");
    expect(result.answer.systemMessage).toMatch(/is ignored.*last good policy.*git-force-push \(block\)/);
    expect(decisionOf(await machine.fire(machine.bash("git reset --hard")))).toBe("ask");
  });

  test("does not bring back a deleted rule for another rule's mistake", async () => {
    const machine = await blocking();
    machine.setRules([{ id: "git-discard", stage: "blok" }]);
    expect(decisionOf(await machine.fire(machine.bash(FORCE_PUSH)))).toBeUndefined();
  });
});

test("a policy with mistakes is never uploaded, and its events are sent", async () => {
  const server = await newServer();
  const machine = newMachine(ONE_SHOT);
  await machine.run("init", "--server", server.url);
  machine.setRules([TYPO, { id: "git-discard", stage: "block" }]);
  await machine.run("login", "--token", server.token);
  await machine.fire(machine.bash("ls"));
  expect(await machine.run("flush")).toContain("The spool is empty");
  expect((await machine.cli(["pull", "--force"])).stderr).toContain('"block"?');
  expect(server.events).toHaveLength(1);
  expect(server.uploads).toEqual([]);
});

describe("pull", () => {
  test.each([
    ['"stage": "log"', '"stage": "log", "mesage": "x"', '"message"?'],
    ['"format": 1,', '"format": 1', "comma expected"],
    ['"server"', '"sever"', '"server"?'],
  ])("names the mistake when %s becomes %s", async (before, after, problem) => {
    const { machine, server } = await connected();
    machine.write(POLICY, machine.read(POLICY).replace(before, after));
    for (const args of [["pull"], ["pull", "--check"]]) {
      const { code, stdout, stderr } = await machine.cli(args);
      expect({ code, text: stdout + stderr }).toEqual({ code: 1, text: expect.stringContaining(problem) });
    }
    expect(server.uploads).toHaveLength(1);
  });

  test("replaces a policy that does not parse when forced, and lists only the true changes", async () => {
    const { machine, server } = await connected();
    server.publish(withStage(server.versions[0]!, "git-discard", "warn"));
    machine.write(POLICY, "{");
    const { changes, backup } = JSON.parse(await machine.run("pull", "--force", "--json"));
    expect(changes).toEqual(["git-discard: log → warn"]);
    expect(machine.read(backup)).toBe("{");
  });

  test("points an edit to the History, and replaces it once it is adopted", async () => {
    const { machine, server } = await connected();
    expect(await machine.run("stage", "git-force-push", "block")).toMatch(/local until.*History/);
    expect((await machine.cli(["pull"])).stderr).toContain("History");
    expect(await machine.run("doctor")).toMatch(/warning.*never published/);

    server.publish(withStage(server.versions[0]!, "git-force-push", "warn"));
    const answer = {
      version: 2,
      policy: server.versions[1],
      hashes: server.versions.map(hashPolicy),
      adopted: [hashPolicy(machine.readJson(POLICY))],
    };
    server.intercept = ({ path }, response) =>
      path === "/api/v1/policies" && !!response.end(JSON.stringify(answer));
    expect(await machine.run("doctor")).toMatch(/warning +Version 2/);
    expect(await machine.run("pull")).toMatch(
      /block → warn\nNative permissions removed: deny Bash\(git push/,
    );
  });

  test("--check fails when the settings and the policy disagree, either way", async () => {
    const { machine, server } = await connected();
    const [settings, policy] = [machine.read(SETTINGS), machine.read(POLICY)];
    const failure = (text: string) => ({ code: 1, stdout: expect.stringContaining(text) });
    server.publish(withStage(server.versions[0]!, "git-force-push", "block"));
    expect(await machine.run("pull")).toContain("Native permissions added");
    const blockingSettings = machine.read(SETTINGS);
    machine.write(SETTINGS, settings);
    expect(await machine.cli(["pull", "--check"])).toMatchObject(failure("are missing"));
    machine.write(SETTINGS, blockingSettings);
    machine.write(POLICY, policy);
    expect(await machine.cli(["pull", "--check"])).toMatchObject(failure("no longer has"));
    await machine.run("logout");
    expect((await machine.cli(["pull", "--check"])).stderr).toContain("HOOKLINE_DSN");
  });
});

test("entries that a hand edit left behind are reported until stage removes them", async () => {
  const machine = await blocking();
  machine.setRules(forcePushAt("log"));
  expect(await machine.cli(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/no longer has: deny Bash\(git push/),
  });
  expect(await machine.run("check", FORCE_PUSH)).toContain("a native deny entry stops it anyway");
  expect(await machine.run("stage", "git-force-push", "log")).toContain("brought in line");
  expect(await machine.run("stage", "git-force-push", "log")).toBe("git-force-push is already at log.\n");
  expect(await machine.run("check", FORCE_PUSH)).toContain("log: it runs");
  await machine.run("doctor");
});

test("check names the native entries that stop a call, and doctor leaves the team's alone", async () => {
  const machine = await installed();
  const deny = ["Bash(npm publish:*)", "Bash(ls *)", "Read(/notes/**)", "WebFetch"];
  machine.write(SETTINGS, { ...machine.readJson(SETTINGS), permissions: { deny } });
  machine.write(".claude/settings.local.json", { permissions: { ask: ["Bash(make deploy)"] } });
  for (const [args, entries] of [
    [["cd web && npm publish ./dist/a"], [deny[0]]],
    [["timeout 5 npm publish"], [deny[0]]],
    [["bash -c 'npm publish'"], []],
    [["lsof"], []],
    [["make deploy"], ["Bash(make deploy)"]],
    [["make deploy now"], []],
    [["--tool", "Read", "notes/a.md"], [deny[2]]],
    [["--tool", "WebFetch"], [deny[3]]],
  ] as const) {
    const { native } = JSON.parse(await machine.run("check", "--json", ...args));
    expect(
      native.map(({ entry }: any) => entry),
      args.join(" "),
    ).toEqual(entries);
  }
  await machine.run("doctor");
});

test("check names the rule whose exception lets a call through", async () => {
  const machine = await installed([
    { id: "no-make", stage: "block", command: "make *", except: [{ command: "make test" }] },
  ]);
  expect(await machine.run("check", "make test")).toMatch(/Excused +no-make.*\nVerdict +pass: an exception/);
});

test.each([
  ["We use pnpm", "We use pnpm. Instead: pnpm add"],
  ["We use pnpm!", "We use pnpm! Instead: pnpm add"],
])("the message %j ends before the advice", async (message, expected) => {
  const rule = { id: "pnpm", stage: "warn", command: "npm install *", message, instead: "pnpm add" };
  const machine = await installed([rule], ONE_SHOT);
  expect((await machine.fire(machine.bash("npm install"))).answer.systemMessage).toContain(expected);
});
