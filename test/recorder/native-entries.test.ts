import { describe, expect, test } from "vitest";
import { formatPolicy, presetPolicy, withRule, withStage } from "@/core/policy";
import { compileSettings } from "@/core/settings";
import { type Machine, RECORDER } from "../support/machine";
import { ONE_SHOT, POLICY, SETTINGS } from "./constants";
import { connected, installed, newMachine } from "./setup";

const THEIRS = "Bash(git push -f *)";
const BLOCKING = withStage(presetPolicy("observe"), "git-force-push", "block");
const permissionsOf = (machine: Machine) => machine.readJson(SETTINGS).permissions;

function commit(machine: Machine) {
  machine.git("add", "-A");
  machine.git("commit", "-qm", "Change the settings");
}

function setPermissions(machine: Machine, permissions: object) {
  machine.write(SETTINGS, { ...machine.readJson(SETTINGS), permissions });
}

function paste(machine: Machine, policy = BLOCKING) {
  machine.write(SETTINGS, compileSettings(policy));
  machine.write(POLICY, formatPolicy(policy));
}

test("pull shows a new allow entry, needs a yes, and later takes out only its own", async () => {
  const { machine, server } = await connected();
  setPermissions(machine, { allow: ["Bash(ls *)"] });
  server.publish({ ...server.versions[0]!, allow: ["Bash(ls *)", "Bash(gh pr view *)"] });
  expect(await machine.cli(["pull"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("gh pr view"),
  });
  expect(permissionsOf(machine)).toEqual({ allow: ["Bash(ls *)"] });
  expect(await machine.run("pull", "--accept-gates")).toContain("allow: added Bash(gh pr view *)");
  expect(permissionsOf(machine)).toEqual({ allow: ["Bash(ls *)", "Bash(gh pr view *)"] });
  await machine.run("pull");

  server.publish({ ...server.versions[0]!, allow: [] });
  await machine.run("pull");
  expect(permissionsOf(machine)).toEqual({ allow: ["Bash(ls *)"] });
});

describe("on a fresh clone, a demotion leaves the team's entry and no other", () => {
  test.each<[string, boolean, (machine: Machine) => unknown]>([
    ["a promotion by command", true, (machine) => machine.run("stage", "git-force-push", "block")],
    ["a pasted export", true, paste],
    ["a pasted export where init never ran", false, paste],
    [
      "a pasted export, and a demotion pasted into the policy alone",
      true,
      (machine) => {
        paste(machine);
        commit(machine);
        machine.write(POLICY, formatPolicy(withStage(BLOCKING, "git-force-push", "warn")));
      },
    ],
  ])("after %s", async (_, isInstalled, promote) => {
    const lead = isInstalled ? await installed() : newMachine();
    if (!isInstalled) lead.write(SETTINGS, {});
    setPermissions(lead, { deny: [THEIRS] });
    commit(lead);
    await promote(lead);
    commit(lead);
    expect(permissionsOf(lead).deny).toHaveLength(3);

    const teammate = newMachine({ cloneOf: lead.repo });
    await teammate.run("stage", "git-force-push", "log");
    expect(permissionsOf(teammate)).toEqual({ deny: [THEIRS] });
  });
});

test("a team that had every entry of a rule first keeps them all", async () => {
  const machine = newMachine();
  const { permissions } = compileSettings(BLOCKING);
  machine.write(SETTINGS, { permissions });
  machine.write(POLICY, formatPolicy(BLOCKING));
  await machine.run("init");
  expect(await machine.run("stage", "git-force-push", "log")).toContain(`${THEIRS} still applies`);
  expect(permissionsOf(machine)).toEqual(permissions);
});

test("an entry that two rules share stays until both are demoted", async () => {
  const machine = await installed();
  machine.write(
    POLICY,
    formatPolicy(withRule(BLOCKING, { id: "mine", stage: "block", command: "git push -f *" })),
  );
  await machine.run("stage", "git-force-push", "log");
  expect(permissionsOf(machine)).toEqual({ deny: [THEIRS] });
  await machine.run("stage", "mine", "log");
  expect(permissionsOf(machine)).toBeUndefined();
});

describe("init, where the team has native entries", () => {
  const permissions = {
    deny: ["Bash(npm publish:*)", "Read(./notes.md)", "WebFetch(domain:example.com)"],
    ask: ["Bash(make deploy *)"],
  };
  const adoptedRules = (machine: Machine) =>
    machine.readJson(POLICY).rules.filter(({ id }: any) => id.startsWith("native-"));

  test("hints at them, adopts them once when asked, and never changes them", async () => {
    const machine = newMachine(ONE_SHOT);
    machine.write(SETTINGS, { permissions });
    const original = machine.read(SETTINGS);
    expect(await machine.run("init")).toMatch(/3 native permissions.*--adopt-native/);
    expect(adoptedRules(machine)).toEqual([]);

    expect(await machine.run("init", "--adopt-native")).toContain("WebFetch(domain:example.com) has no rule");
    expect(adoptedRules(machine).map(({ stage }: any) => stage)).toEqual(["block", "block", "ask"]);
    expect(permissionsOf(machine)).toEqual(permissions);
    expect((await machine.cli(["doctor"])).stdout).not.toContain("missing");
    await machine.fire(machine.bash("npm publish"));
    expect(machine.spooled()[0]!.call!.matches).toMatchObject([{ rule: "native-npm-publish" }]);

    expect(await machine.run("stage", "native-npm-publish", "log")).toContain("npm publish:*) still applies");
    expect(await machine.run("init")).not.toContain("--adopt-native");
    await machine.run("uninstall");
    expect(machine.read(SETTINGS)).toBe(original);
  });

  test.skipIf(process.platform !== "linux").each([
    ["y", 3],
    ["", 0],
  ])("asks at a terminal, and %j adopts %i", async (answer, count) => {
    const machine = newMachine();
    machine.write(SETTINGS, { permissions });
    const { child, output, done } = machine.start("script", ["-qec", `node '${RECORDER}' init`, "/dev/null"]);
    await expect.poll(() => output.stdout, { timeout: 20_000 }).toContain("[y/N]");
    child.stdin.write(`${answer}\n`);
    expect((await done).code).toBe(0);
    expect(adoptedRules(machine)).toHaveLength(count);
  });
});
