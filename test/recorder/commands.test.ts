import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { formatPolicy, withStage } from "@/core/policy";
import { compileSettings } from "@/core/settings";
import { buildRecorder } from "../../scripts/build-recorder.mjs";
import { engineOf, withEngineWord } from "../support/bundle";
import { type Machine, RECORDER } from "../support/machine";
import type { StubServer } from "../support/stub-server";
import { BUNDLE, FORCE_PUSH, ONE_SHOT, POLICY, SETTINGS } from "./constants";
import { connected, decisionOf, eventually, forcePushAt, installed, newMachine } from "./setup";

const ENTRY = "Bash(git push --force *)";
const denied = (machine: Machine) => machine.readJson(SETTINGS).permissions?.deny ?? [];
const promote = (server: StubServer, stage: any) =>
  server.publish(withStage(server.versions.at(-1)!, "git-force-push", stage));

describe("pull", () => {
  test("writes the published version and its native entries, and a demotion removes only ours", async () => {
    const { machine, server } = await connected();
    machine.write(SETTINGS, {
      ...machine.readJson(SETTINGS),
      permissions: { deny: ["Bash(git push -f *)"] },
    });
    promote(server, "block");
    expect(await machine.run("pull", "--check")).toContain("Warning");
    expect(await machine.run("pull")).toContain("git-force-push: log → block");
    expect(machine.read(POLICY)).toBe(formatPolicy(server.versions[1]!));
    expect(denied(machine)).toContain(ENTRY);
    expect(decisionOf(await machine.fire(machine.bash(FORCE_PUSH)))).toBe("deny");

    promote(server, "warn");
    await machine.run("pull");
    expect(denied(machine)).toEqual(["Bash(git push -f *)"]);
  });

  test.each([true, false])(
    "works after the export was pasted by hand (with policy.json: %s)",
    async (withPolicy) => {
      const { machine, server } = await connected();
      promote(server, "block");
      machine.write(SETTINGS, compileSettings(server.versions[1]!));
      if (withPolicy) machine.write(POLICY, formatPolicy(server.versions[1]!));
      else await machine.run("pull");
      promote(server, "log");
      await machine.run("pull");
      expect(machine.readJson(SETTINGS)).toEqual(compileSettings(server.versions[2]!));
    },
  );

  test("never discards local edits silently", async () => {
    const { machine, server } = await connected();
    promote(server, "block");
    await machine.run("pull");
    await machine.run("stage", "git-force-push", "log");
    const edited = machine.read(POLICY);
    expect((await machine.cli(["pull", "--check"])).code).toBe(1);
    expect(await machine.cli(["pull"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("log → block"),
    });
    expect(machine.read(POLICY)).toBe(edited);
    const { backup } = JSON.parse(await machine.run("pull", "--force", "--json"));
    expect(machine.read(backup)).toBe(edited);
    expect(await machine.run("pull", "--check")).toContain("the latest");
  });

  test("shows a new gate's command and needs a yes", async () => {
    const { machine, server } = await connected();
    server.publish({ ...server.versions[0]!, gates: [{ id: "tests", on: "stop", run: "npm test" }] });
    expect(await machine.cli(["pull"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("npm test"),
    });
    expect(machine.readJson(POLICY).gates).toBeUndefined();
    await machine.run("pull", "--accept-gates");
    promote(server, "warn");
    await machine.run("pull");
    expect(machine.readJson(POLICY)).toMatchObject({ version: 3, gates: [{ run: "npm test" }] });
  });

  test("uploads the policy when the server has none", async () => {
    const { machine, server } = await connected();
    server.versions.length = 0;
    await machine.run("pull");
    expect(machine.readJson(POLICY).version).toBe(1);
  });

  test("upgrades a recorder that does not know one of the rules", async () => {
    const { machine, server } = await connected();
    server.recorder = withEngineWord(machine.read(RECORDER), "git-force-push", "git-newer-rule");
    machine.setRules([]);
    server.publish(machine.readJson(POLICY));
    server.publish({ format: 1, rules: [{ id: "git-newer-rule", stage: "block" }] });
    await machine.run("pull");
    expect(machine.read(BUNDLE) === server.recorder).toBe(true);
    expect(decisionOf(await machine.fire(machine.bash(FORCE_PUSH), ONE_SHOT))).toBe("deny");
  });
});

describe("stage", () => {
  test("changes one word of a hand-written policy, and the native entries", async () => {
    const machine = await installed();
    const text = '\uFEFF{\r\n\t// Ours\r\n\t"rules": [{ "id": "git-force-push", "stage": "log" },],\r\n}';
    machine.write(POLICY, text);
    await machine.run("stage", "git-force-push", "block");
    expect(machine.read(POLICY)).toBe(text.replace('"log"', '"block"'));
    expect(denied(machine)).toContain(ENTRY);
    await machine.run("stage", "git-force-push", "ask");
    expect(machine.readJson(SETTINGS).permissions).toEqual({ ask: expect.arrayContaining([ENTRY]) });
  });

  test("suggests the near spelling, and leaves a policy with mistakes alone", async () => {
    const machine = await installed();
    expect((await machine.cli(["stage", "git-force-psh", "warn"])).stderr).toContain('"git-force-push"?');
    expect((await machine.cli(["stage", "git-force-push", "deny"])).stderr).toContain('"block"?');
    machine.setRules([{ id: "mine", stage: "log", comand: "ls" }]);
    const before = machine.read(POLICY);
    expect((await machine.cli(["stage", "git-force-push", "warn"])).stderr).toContain('"command"?');
    expect(machine.read(POLICY)).toBe(before);
  });
});

test("check explains the reading and the verdict, and records nothing", async () => {
  const machine = await installed([
    ...forcePushAt("block"),
    { id: "notes", stage: "warn", read: "notes/**" },
  ]);
  expect(await machine.run("check", `ls > out.txt && bash -c '${FORCE_PUSH}'`)).toMatch(
    /Writes +out.txt\nRule +git-force-push \(block\) matches: git push --force[^]*Verdict +block/,
  );
  const stageOf = async (...args: string[]) =>
    JSON.parse(await machine.run("check", "--json", ...args)).stage;
  expect(await stageOf("git", "push", "-f")).toBe("block");
  expect(await stageOf("git", "commit", "-m", "x; git push -f")).toBe("off");
  expect(await stageOf("--tool", "Read", "notes/a.md")).toBe("warn");
  expect(machine.spooled()).toEqual([]);
});

test("tail shows recent events and follows new ones, without their escape sequences", async () => {
  const machine = await installed(forcePushAt("block"), ONE_SHOT);
  await machine.fire(machine.bash("echo \u001b[2J"));
  const { child, output } = machine.startCli(["tail"]);
  try {
    await eventually(() => output.stdout).toContain("Bash echo \uFFFD[2J");
    await machine.fire(machine.bash(FORCE_PUSH));
    await eventually(() => output.stdout).toMatch(/\[block: git-force-push\]\n.*refused.*by rule/);
  } finally {
    child.kill();
  }
});

test("tail leaves token usage to --json", async () => {
  const machine = await installed(undefined, ONE_SHOT);
  await machine.fire(machine.payload("UserPromptSubmit-prompt"));
  const usage = JSON.stringify({ ...machine.spooled()[0], kind: "usage" });
  const log = join(machine.privateFolder, "recent.jsonl");
  machine.write(log, `${machine.read(log)}${usage}\n`);
  expect(await machine.run("tail", "--no-follow", "--lines", "1")).toContain("prompt");
  expect(await machine.run("tail", "--no-follow", "--lines", "1", "--json")).toBe(`${usage}\n`);
});

test("help lists the commands, and a mistake gets a usage line", async () => {
  const machine = newMachine();
  expect(await machine.run("--help")).toMatch(/serve[^]*init[^]*uninstall/);
  expect(await machine.cli(["inti"])).toMatchObject({ code: 2, stderr: expect.stringContaining('"init"?') });
  expect(await machine.cli(["init", "--nope"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Usage"),
  });
  expect((await machine.cli(["init"], { cwd: machine.folder })).stderr).toContain("git repository");
});

test("the same source builds the same bytes, at most 350 KB and with nothing of this machine in them", async () => {
  const machine = newMachine();
  for (const name of ["a.mjs", "b/b.mjs"]) await buildRecorder(machine.path(name));
  expect(machine.read("a.mjs") === machine.read("b/b.mjs")).toBe(true);
  expect(Buffer.byteLength(machine.read("a.mjs"))).toBeLessThanOrEqual(350_000);
  expect((machine.read("a.mjs") + engineOf(machine.read("a.mjs"))).includes(process.cwd())).toBe(false);
});
