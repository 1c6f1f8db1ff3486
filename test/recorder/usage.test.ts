import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { Machine } from "../support/machine";
import { placeSample, rowsOf } from "./import-support";
import { connected, eventually, installed, newMachine, newServer, warmUp } from "./setup";

const usageOf = (machine: Machine) => machine.spooled().filter(({ kind }) => kind === "usage");
const SAMPLE_TOKENS = { input: 100, output: 50, cacheWrite5m: 200, cacheWrite1h: 0, cacheRead: 1000 };

function stop(machine: Machine, transcript_path: string, name = "Stop") {
  return machine.fire(machine.payload(name, { transcript_path }));
}

test.each(["1", "0"])(
  "a session's and its subagent's messages count once (resident: %s)",
  async (resident) => {
    const machine = await installed(undefined, { env: { HOOKLINE_RESIDENT: resident } });
    if (resident === "1") await warmUp(machine);
    expect(await stop(machine, placeSample(machine, "subagent"))).toMatchObject({ code: 0, stdout: "" });
    await eventually(() => usageOf(machine).length).toBe(4);
    expect(usageOf(machine).map(({ subagent }) => subagent?.type)).toEqual([
      undefined,
      undefined,
      "general-purpose",
      "general-purpose",
    ]);
    expect(usageOf(machine)[0]).toMatchObject({
      at: Date.parse("2027-01-03T14:06:21.518Z"),
      session: "805c3255-e4bc-418b-9a84-a03ff1396c23",
      model: "claude-opus-5-6",
      tokens: SAMPLE_TOKENS,
    });
    expect(usageOf(machine).filter(({ isImported }) => isImported)).toEqual([]);
  },
);

test("a message that reaches the disk after its Stop is counted, and earlier ones are not read again", async () => {
  const machine = await installed();
  const { answer } = rowsOf(machine.repo);
  const path = machine.path("../a.jsonl");
  const [first, late] = [answer("m1"), answer("m2", { usage: { output_tokens: 9 } })];
  machine.write(path, first + late.slice(0, -20));
  await stop(machine, path);
  await eventually(() => usageOf(machine).length).toBe(1);
  appendFileSync(path, late.slice(-20));
  await eventually(() => usageOf(machine).map(({ tokens }) => tokens?.output)).toEqual([2, 9]);
});

test("a message that is still being written waits for its final counts", async () => {
  const machine = await installed();
  const { answer } = rowsOf(machine.repo);
  const path = machine.path("../a.jsonl");
  machine.write(path, answer("m1") + answer("m2", { stop_reason: null, usage: { output_tokens: 1 } }));
  await stop(machine, path, "SubagentStop-general-purpose");
  await eventually(() => usageOf(machine).length).toBe(1);
  appendFileSync(path, answer("m2", { stop_reason: null, usage: { output_tokens: 700 } }));
  await stop(machine, path, "SessionEnd-exit");
  await eventually(() => usageOf(machine).map(({ tokens }) => tokens?.output)).toEqual([2, 700]);
});

test("cache writes are split by lifetime, and synthetic messages are skipped", async () => {
  const { machine, server } = await connected();
  const { answer } = rowsOf(machine.repo);
  // The total, the 5-minute and 1-hour parts as written, and those parts as counted.
  const cases = [
    [100, 30, 70, 30, 70],
    [100, undefined, undefined, 100, 0],
    [100, 10, 20, 80, 20],
    [100, 0, 500, 0, 100],
    [undefined, 30, 70, 30, 70],
    [-5, "many", null, 0, 0],
  ];
  const rows = cases.map(([total, short, long], index) =>
    answer(`m${index}`, {
      usage: {
        cache_creation_input_tokens: total,
        cache_creation: { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long },
      },
    }),
  );
  machine.write("../a.jsonl", rows.join("") + answer("own", { model: "<synthetic>" }));
  await stop(machine, machine.path("../a.jsonl"));
  await machine.run("flush");
  const counted = server.events.flatMap(({ tokens }) =>
    tokens ? [[tokens.cacheWrite5m, tokens.cacheWrite1h]] : [],
  );
  expect(counted).toEqual(cases.map((row) => row.slice(3)));
});

test("in CI, usage has been sent when the last hook returns", async () => {
  const server = await newServer();
  const machine = newMachine({ env: { HOOKLINE_DSN: server.url.replace("//", `//${server.token}@`) } });
  await machine.run("init", "--server", server.url);
  await stop(machine, placeSample(machine, "subagent"), "SessionEnd-exit");
  expect(server.events.flatMap(({ tokens }) => tokens ?? [])).toEqual(
    Array.from({ length: 4 }, () => SAMPLE_TOKENS),
  );
});

test("a step that repeats within a turn is still an event each time", async () => {
  const machine = await installed();
  for (const _time of [1, 2]) await machine.fire(machine.payload("Stop"));
  expect(new Set(machine.spooled().map(({ id }) => id)).size).toBe(2);
});
