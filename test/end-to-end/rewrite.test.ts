/** Corrected calls in the real client. `git push` is a stand-in that only notes its arguments. */
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { connected, newMachine } from "../recorder/setup";
import { drive } from "../support/drive-claude.mjs";
import { canRunClient } from "../support/programs";

const LEASE = { "--force": "--force-with-lease", "-f": "--force-with-lease" };

async function install(stage: string, others: object[] = []) {
  const machine = newMachine({ env: { HOOKLINE_RESIDENT: "0" } });
  await machine.run("init");
  machine.setRules([{ id: "git-force-push", stage, rewrite: LEASE }, ...others]);
  await machine.run("init");
  const [bin, log] = [join(machine.folder, "bin"), join(machine.folder, "pushed")];
  machine.write(log, "");
  machine.write(join(bin, "git"), `#!/bin/sh\n[ "$1" = push ] && echo "$*" >> '${log}'\nexit 0\n`);
  chmodSync(join(bin, "git"), 0o755);

  async function play(commands: string[], permissions: object) {
    machine.write(join(machine.home, ".claude/settings.json"), { permissions });
    const run = await drive({
      cwd: machine.repo,
      home: machine.home,
      env: { HOOKLINE_RESIDENT: "0", PATH: `${bin}:${machine.env.PATH}` },
      args: ["--permission-mode", "default", "--output-format", "stream-json", "--verbose"],
      steps: commands.map((command) => ({ tools: [{ name: "Bash", input: { command } }] })),
    });
    return {
      ...run,
      pushed: machine.read(log).split("\n").filter(Boolean),
      told: JSON.stringify(run.requests.at(-1).messages),
      outcomes: machine.spooled().filter(({ kind }) => kind === "outcome"),
    };
  }
  return { machine, play };
}

describe.skipIf(!canRunClient)("in the real client", { timeout: 120_000 }, () => {
  test("at block, the corrected call runs beside the rule's native entries, and what cannot be corrected does not", async () => {
    const { machine, play } = await install("block", [
      { id: "release", stage: "block", command: "git push --force-with-lease release *" },
    ]);
    expect(machine.readJson(".claude/settings.json").permissions.deny).toContain("Bash(git push --force *)");
    const { pushed, told, stdout, toolResults, outcomes } = await play(
      ["echo --force && git push --force origin 'a b'", "git push origin +main", "git push -f release"],
      { allow: ["Bash(git push *)"] },
    );
    expect(pushed).toEqual(["push --force-with-lease origin a b"]);
    const notice =
      "Hookline changed this command to `echo --force && git push --force-with-lease origin 'a b'`. " +
      "Rule git-force-push: --force → --force-with-lease.";
    expect(told).toContain(notice);
    expect(stdout).toContain(notice);
    expect(toolResults.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^--force/),
      expect.stringContaining("Hookline blocked `git push origin +main`"),
      expect.stringContaining("Hookline blocked `git push -f release`"),
    ]);
    const matches = [{ rule: "git-force-push", stage: "block", rewrite: "--force → --force-with-lease" }];
    expect(machine.spooled().find(({ kind }) => kind === "call")?.call).toMatchObject({
      target: "echo --force && git push --force origin 'a b'",
      matches,
    });
    expect(outcomes[0]).toMatchObject({
      call: { target: "echo --force && git push --force-with-lease origin 'a b'", matches },
      outcome: { status: "ok" },
    });
  });

  test("no prompt or denial of the person's own is skipped", async () => {
    const { play } = await install("warn");
    const { pushed, toolResults, outcomes } = await play(
      [
        "git push -f unlisted",
        "git push -f asked",
        "git push -f denied",
        "git push -f later",
        "git push -f free",
      ],
      {
        allow: ["asked", "denied", "later", "free"].map((remote) => `Bash(git push * ${remote})`),
        ask: ["Bash(git push -f asked)"],
        deny: ["Bash(git push -f denied)", "Bash(git push --force-with-lease later)"],
      },
    );
    expect(pushed).toEqual(["push --force-with-lease free"]);
    expect(toolResults[1]?.text).toContain(
      "still needs a person's approval, as Bash(git push -f asked) asks",
    );
    expect(outcomes.map(({ call, outcome }) => [call?.target, outcome?.refusedBy])).toEqual([
      ["git push --force-with-lease unlisted", "unattended"],
      ["git push --force-with-lease asked", "unattended"],
      ["git push -f denied", "native"],
      ["git push --force-with-lease later", "native"],
      ["git push --force-with-lease free", undefined],
    ]);
  });

  test("at ask the corrected call waits for the person", async () => {
    const { pushed, toolResults } = await (await install("ask")).play(["git push -f"], { allow: ["Bash"] });
    expect(pushed).toEqual([]);
    expect(toolResults[0]?.text).toMatch(/`git push --force-with-lease`.*needs a person's approval/);
  });

  test("at log nothing is changed or said", async () => {
    const { pushed, told } = await (await install("log")).play(["git push -f"], { allow: ["Bash"] });
    expect(pushed).toEqual(["push -f"]);
    expect(told).not.toContain("Hookline");
  });
});

test("check shows what a line becomes, or why it stays", async () => {
  const { machine } = await install("block");
  const corrected = await machine.run("check", "git push -f origin");
  expect(corrected).toMatch(/Becomes +git push --force-with-lease origin\n/);
  expect(corrected).toContain("the corrected line runs in its place");
  expect(JSON.parse(await machine.run("check", "--json", "bash -c 'git push -f'"))).toMatchObject({
    stage: "block",
    matches: [{ whyNotRewritten: expect.stringContaining("not written plainly") }],
  });
});

test("a rewrite from the server needs a yes, and the person's own entry applies it only in a trusted clone", async () => {
  const { machine, server } = await connected();
  server.publish({
    ...server.versions[0]!,
    rules: [{ id: "git-force-push", stage: "block", rewrite: LEASE }],
  });
  expect(await machine.cli(["pull"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"-f" becomes "--force-with-lease"'),
  });
  await machine.run("pull", "--accept-gates");

  machine.write("web/index.js", "");
  rmSync(join(machine.privateFolder, "trusted"), { recursive: true });
  const inSubfolder = async () =>
    (await machine.fire(machine.bash("git push -f"), { launchedIn: "web" })).answer.hookSpecificOutput;
  expect(await inSubfolder()).toMatchObject({ permissionDecision: "deny" });
  await machine.fire(machine.payload("SessionStart-startup"));
  expect(await inSubfolder()).toMatchObject({ updatedInput: { command: "git push --force-with-lease" } });
});
