import { join } from "node:path";
import { expect, test } from "vitest";
import { type Machine, RECORDER } from "../support/machine";
import { BUNDLE } from "./constants";
import { connected, installed, newMachine } from "./setup";

const ownCopy = (machine: Machine) => join(machine.privateFolder, "recorder/hookline.mjs");

test("the command that uninstall ends with works, though the recorder that ran is gone", async () => {
  const { machine } = await connected();
  const { stdout } = await machine.cli(["uninstall"], { recorder: BUNDLE });
  const hint = /run: (node .* logout)/.exec(stdout)![1]!;
  expect((await machine.start("sh", ["-c", hint]).done).stdout).toContain("Logged out");
});

test.each([
  ["bin", "hookline"],
  ["node_modules/.bin", "node ../.claude/hookline/hookline.mjs"],
])("with a hookline in %s on PATH, hints in a subfolder say %s", async (folder, command) => {
  const machine = await installed();
  machine.write(`${folder}/hookline`, "");
  machine.write("src/a.js", "");
  const env = { PATH: `${machine.path(folder)}:${machine.env.PATH}` };
  const { stdout } = await machine.cli(["doctor"], { recorder: BUNDLE, cwd: "src", env });
  expect(stdout).toContain(`Run: ${command} login URL`);
});

test.each(["init", "pull"])(
  "%s refreshes the person's own copy, and doctor notes it until then",
  async (name) => {
    const { machine } = await connected();
    machine.write(ownCopy(machine), `${machine.read(RECORDER)}// An older build\n`);
    expect(await machine.run("doctor")).toMatch(/warning +Your own copy/);
    await machine.cli([name], { recorder: name === "pull" ? ownCopy(machine) : BUNDLE });
    expect(machine.read(ownCopy(machine)) === machine.read(RECORDER)).toBe(true);
    expect(await machine.run("doctor")).not.toContain("Your own copy");
  },
);

test("outside a repository, the install command leaves nothing, and doctor says why", async () => {
  const machine = newMachine();
  const cwd = join(machine.folder, "plain");
  machine.write(join(cwd, BUNDLE), machine.read(RECORDER));
  expect((await machine.cli(["init"], { cwd, recorder: join(cwd, BUNDLE) })).code).toBe(1);
  expect(machine.has(join(cwd, ".claude"))).toBe(false);
  expect((await machine.cli(["doctor"], { cwd })).stdout).toContain("not in a project's git repository");
});
