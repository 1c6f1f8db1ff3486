import { expect, test } from "vitest";
import type { Machine } from "../support/machine";
import { rowsOf } from "./import-support";
import { connected, decisionOf, eventually, forcePushAt, installed, warmUp } from "./setup";

const summarise = (machine: Machine) =>
  machine.spooled().map(({ kind, call }) => [kind, call?.target].filter(Boolean).join(" "));

const outcomeOf = (start: object) => ({
  ...start,
  hook_event_name: "PostToolUse",
  tool_response: { stdout: "" },
});

test.each(["1", "0"])("a pause stops recording and never a rule (resident: %s)", async (resident) => {
  const machine = await installed(forcePushAt("block"), { env: { HOOKLINE_RESIDENT: resident } });
  await (resident === "1" ? warmUp(machine) : machine.fire(machine.payload("UserPromptSubmit-prompt")));
  await machine.run("pause");
  const [forced, slow] = [
    machine.bash("git push --force"),
    machine.bash("make private", { tool_use_id: "slow" }),
  ];
  const refusal = await machine.fire(forced);
  expect(decisionOf(refusal)).toBe("deny");
  expect(refusal.answer.systemMessage).toMatch(/Recording is paused.* resume/);
  expect(JSON.stringify(refusal.answer.hookSpecificOutput)).not.toMatch(/pause/);
  expect((await machine.fire(slow)).stdout).toBe("");

  await machine.run("resume");
  await machine.fire(outcomeOf(slow));
  expect((await machine.fire(machine.bash("make public", { tool_use_id: "later" }))).stdout).toBe("");
  expect(summarise(machine)).toEqual(["prompt", "pause", "resume", "call make public"]);
});

test("the server hears of a pause at once, and once", async () => {
  const { machine, server } = await connected();
  const switchTo = async (command: string) => JSON.parse((await machine.cli([command, "--json"])).stdout);
  expect(await switchTo("resume")).toEqual({ isPaused: false, isChanged: false });
  expect(await switchTo("pause")).toEqual({ isPaused: true, isChanged: true });
  expect(await switchTo("pause")).toEqual({ isPaused: true, isChanged: false });
  expect(server.events.map(({ kind }) => kind)).toEqual(["pause"]);
  await server.down();
  expect(await switchTo("resume")).toEqual({ isPaused: false, isChanged: true });
  expect(summarise(machine)).toEqual(["resume"]);
});

test("neither usage nor an import brings back what happened in a pause", async () => {
  const machine = await installed();
  const rows = rowsOf(machine.repo);
  const now = (text: string) =>
    text.replace(/"timestamp":"[^"]+"/g, `"timestamp":"${new Date().toISOString()}"`);
  let transcript = rows.bash("a", "make before");
  await machine.run("pause");
  transcript += now(rows.bash("b", "make private") + rows.use("c", "Bash", { command: "make slow" }));
  await machine.run("resume");
  transcript += now(rows.result("c") + rows.bash("d", "make after"));
  const path = machine.path("../transcripts/session.jsonl");
  machine.write(path, transcript);

  await machine.fire(machine.payload("Stop", { transcript_path: path }));
  await eventually(() => summarise(machine).filter((line) => line === "usage").length).toBe(2);
  await machine.run("import", machine.path("../transcripts"));
  expect(summarise(machine).filter((line) => line.includes("make"))).toEqual([
    "call make before",
    "outcome make before",
    "call make after",
    "outcome make after",
  ]);
  expect(new Set(machine.spooled().flatMap(({ kind, id }) => (kind === "usage" ? id : []))).size).toBe(2);
});

test("a damaged record of pauses counts as a pause, until resume", async () => {
  const machine = await installed();
  await machine.run("pause");
  machine.write(`${machine.privateFolder}/pauses.json`, "[{");
  expect((await machine.fire(machine.bash("make private"))).answer.systemMessage).toContain("paused");
  await machine.run("resume");
  await machine.fire(machine.bash("make public", { tool_use_id: "later" }));
  expect(summarise(machine)).toEqual(["pause", "resume", "call make public"]);
});

test("before login, tail --unsent shows each waiting event exactly, with the team's patterns applied", async () => {
  const machine = await installed();
  const path = ".claude/hookline/policy.json";
  const setPatterns = (redact: string[]) => machine.write(path, { ...machine.readJson(path), redact });
  setPatterns(["acme_\\d{8}"]);
  await machine.fire(machine.bash("deploy acme_12345678", { tool_use_id: "a" }));
  setPatterns(["acme_\\d{8"]);
  const typo = await machine.fire(machine.bash("undo acme_12345678", { tool_use_id: "b" }));
  expect(typo.answer.systemMessage).toContain('Pattern 1 of "redact"');

  const { stdout, stderr } = await machine.cli(["tail", "--unsent", "--json"]);
  expect(stdout).toBe(
    machine
      .spooled()
      .map((event) => `${JSON.stringify(event)}\n`)
      .join(""),
  );
  expect(stderr).toContain("until a policy names a server");
  expect(summarise(machine)).toEqual(["call deploy [redacted]", "call undo [redacted]"]);
  expect(
    machine
      .privateFiles()
      .filter((file) => !file.includes("cache"))
      .map((file) => machine.read(file))
      .join(),
  ).not.toContain("12345678");
});
