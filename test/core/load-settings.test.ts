import fc from "fast-check";
import { expect, test } from "vitest";
import { compileHooks } from "@/core/settings";
import { CLIENT_EVENTS, loadSettings } from "@/core/settings/load-settings";
import { command, hookOn, OBSERVED } from "../recorder/settings-cases";
import { newMachine } from "../recorder/setup";
import { drive } from "../support/drive-claude.mjs";
import { canRunClient } from "../support/programs";

test.each(OBSERVED)("judges %s", (_name, settings, outcome) => {
  const { voiding, skipped } = loadSettings(JSON.stringify(settings));
  expect(voiding.length > 0 ? "void" : skipped.length > 0 ? "skipped" : "loads").toBe(outcome);
});

/** One of each way to fail. ALL_CLIENT_CASES=1 runs every row, as after an upgrade of the client. */
const onClient = OBSERVED.filter((_, index) => process.env.ALL_CLIENT_CASES || [0, 3, 8, 22].includes(index));

test.runIf(canRunClient).each(onClient)(
  "the real client agrees on %s",
  async (_name, settings: any, outcome) => {
    const machine = newMachine();
    const canary = hookOn("UserPromptSubmit", command("touch ran")).hooks;
    machine.write(".claude/settings.json", { ...settings, hooks: { ...settings.hooks, ...canary } });
    const { stderr } = await drive({ cwd: machine.repo, steps: [] });
    expect(machine.has("ran") ? (stderr.includes("skipped") ? "skipped" : "loads") : "void").toBe(outcome);
  },
);

test("names the place of a mistake, and never its value", () => {
  const handler = { type: "http", url: "made-up-secret", timeout: "5" };
  expect(loadSettings(JSON.stringify(hookOn("PreToolUse", handler))).voiding).toEqual([
    "hooks.PreToolUse[0].hooks[0].url must be a URL",
    "hooks.PreToolUse[0].hooks[0].timeout must be number",
  ]);
  expect(loadSettings('{"model": "a",}').voiding[0]).toContain("line 1");
  expect(loadSettings("\uFEFF{}").voiding).toEqual([]);
});

test("knows each of the client's events, and takes our own entries", () => {
  expect(new Set(CLIENT_EVENTS).size).toBe(35);
  expect(loadSettings(JSON.stringify({ hooks: compileHooks() }))).toMatchObject({
    voiding: [],
    skipped: [],
    strayKeys: [],
  });
});

test("no JSON, at any level, makes it throw", () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const levels = [
        value,
        { hooks: value, permissions: value },
        { hooks: { Stop: value, x: value } },
        { hooks: { Stop: [value] } },
        hookOn("PreToolUse", value),
      ];
      for (const settings of levels) expect(loadSettings(JSON.stringify(settings)).handlers).toEqual([]);
    }),
    { seed: 7 },
  );
});
