import { once } from "node:events";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { FIXTURES, type Machine, RECORDER } from "../support/machine";
import { BUNDLE, FORCE_PUSH, ONE_SHOT } from "./constants";
import { connected, decisionOf, eventually, forcePushAt, installed, warmUp } from "./setup";

/** With no `node` to run, only the resident process can answer. */
const RESIDENT_ONLY = { env: { "BASH_FUNC_node%%": "() { return 1; }" } };

const isListening = (port: number) =>
  new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(Boolean(socket.destroy()))).on("error", () =>
      resolve(false),
    );
  });

/** The same recorder under another hash, as after an upgrade. */
function otherVersion(machine: Machine) {
  const text = machine.read(RECORDER);
  return text.replaceAll(text.split("\n")[1]!.split(" ")[3]!, "0123456789abcdef");
}

async function expectBlocked(machine: Machine, options = {}) {
  const payload = machine.bash(FORCE_PUSH);
  expect(decisionOf(await machine.fire(payload, options))).toBe("deny");
  return payload.tool_use_id;
}

describe("the resident process", () => {
  test("gives the same answers and events as a process of its own", async () => {
    const machine = await installed();
    await machine.run("init", "--preset", "strict");
    await warmUp(machine);
    const cases = readFileSync(join(FIXTURES, "guard-cases.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(machine.relocate(line)));
    const decisions = new Set();
    for (const { tool, input } of cases) {
      const payload = machine.bash("", { tool_name: tool, tool_input: input });
      const [resident, oneShot] = await Promise.all([
        machine.fire({ ...payload, session_id: "resident" }, RESIDENT_ONLY),
        machine.fire({ ...payload, session_id: "one-shot" }, ONE_SHOT),
      ]);
      expect(resident, JSON.stringify(input)).toEqual(oneShot);
      decisions.add(decisionOf(resident));
    }
    expect(decisions).toEqual(new Set([undefined, "ask", "deny"]));
    const eventsOf = (name: string) =>
      machine
        .spooled()
        .filter(({ session }) => session === name)
        .map((event) => ({ ...event, at: 0, session: "" }));
    expect(eventsOf("resident")).toEqual(eventsOf("one-shot"));
  }, 120_000);

  test("loses nothing when it is killed before a call, and is started again", async () => {
    const machine = await installed(forcePushAt("block"));
    const { pid } = await warmUp(machine);
    process.kill(pid, "SIGKILL");
    const id = await expectBlocked(machine);
    expect(machine.spooled().filter(({ call }) => call?.id === id)).toHaveLength(2);
    await eventually(() => machine.residents()[0]?.pid ?? pid).not.toBe(pid);
    await expectBlocked(machine, RESIDENT_ONLY);
  });

  test("loses nothing and doubles nothing when it dies after recording, before its answer arrives", async () => {
    const machine = await installed(forcePushAt("warn"));
    const { file, port } = await warmUp(machine);
    const relay = createServer((client) => {
      const upstream = connect(port, "127.0.0.1");
      client.on("error", () => {}).pipe(upstream);
      upstream.on("data", (data) => (data.includes("answer") ? client.destroy() : client.write(data)));
    });
    onTestFinished(() => void relay.close());
    await once(relay.listen(0, "127.0.0.1"), "listening");
    const address = machine.read(file);
    const relayed = address.replace(` ${port} `, ` ${(relay.address() as any).port} `);
    // A hook that is let down starts a replacement, unless one is already on its way.
    machine.write(`${file}.starting`, "");

    machine.write(file, relayed);
    expect((await machine.fire(machine.bash(FORCE_PUSH))).answer.systemMessage).toContain("warns");
    await machine.fire(machine.payload("Stop"));
    machine.write(file, address);
    expect(machine.spooled().map(({ kind }) => kind)).toEqual(["prompt", "call", "call", "stop", "stop"]);
    expect(new Set(machine.spooled().map(({ id }) => id)).size).toBe(3);
    rmSync(`${file}.starting`);
  });

  test("starts when the launcher is called by a relative path", async () => {
    const machine = await installed();
    const { child, done } = machine.startHook("bash .claude/hookline/hook");
    child.stdin.end(JSON.stringify(machine.bash("ls")));
    await done;
    expect(await isListening((await machine.resident()).port)).toBe(true);
  });

  test("is passed over when it hangs", async () => {
    const machine = await installed(forcePushAt("block"));
    const { pid, port } = await warmUp(machine);
    process.kill(pid, "SIGSTOP");
    try {
      await expectBlocked(machine);
      await eventually(() => machine.residents()[0]?.pid).not.toBe(pid);
    } finally {
      process.kill(pid, "SIGCONT");
    }
    await eventually(() => isListening(port)).toBe(false);
  });

  test("a process that takes over its port is given no payload", async () => {
    const machine = await installed(forcePushAt("block"));
    const { pid, port, file } = await warmUp(machine);
    const address = machine.read(file);
    await machine.run("stop");
    let heard = "";
    const impostor = createServer((socket) =>
      socket
        .on("error", () => {})
        .on("data", (data) => {
          heard += data.toString();
          socket.write(Buffer.concat([data, Buffer.from("answer \n")]));
        }),
    );
    onTestFinished(() => void impostor.close());
    await once(impostor.listen(port, "127.0.0.1"), "listening");
    machine.write(file, address.replace(`${pid}`, `${process.pid}`));
    await expectBlocked(machine);
    expect(heard).toMatch(/^[0-9a-f]{32}\n$/);
  });

  test("tells a caller without its key nothing", async () => {
    const { port } = await warmUp(await installed());
    expect(
      await connect(port, "127.0.0.1")
        .end(`${"0".repeat(32)}\n`)
        .toArray(),
    ).toEqual([]);
  });

  test("an upgrade, and two repositories on different versions, lose no block and no event", async () => {
    const { machine, server } = await connected("--preset", "strict");
    await warmUp(machine);
    const older = join(machine.home, "older");
    cpSync(machine.repo, older, { recursive: true });
    machine.write(BUNDLE, otherVersion(machine));
    const ids = [await expectBlocked(machine)];
    await eventually(() => machine.residents().length).toBe(2);
    for (const launchedIn of [".", older, ".", older])
      ids.push(await expectBlocked(machine, { launchedIn, ...RESIDENT_ONLY }));
    await eventually(() =>
      server.events.filter(({ outcome }) => outcome).map(({ call }) => call!.id),
    ).toEqual(ids);

    const residents = machine.residents();
    await machine.run("stop");
    for (const { port } of residents) expect(await isListening(port)).toBe(false);
  });

  test.runIf(process.platform === "linux")("keeps none of the agent's environment", async () => {
    const machine = await installed(undefined, { env: { ANTHROPIC_API_KEY: "made-up" } });
    const { pid } = await warmUp(machine);
    const names = readFileSync(`/proc/${pid}/environ`, "utf8").match(/(?<=^|\0)\w+/g);
    expect(names!.sort()).toEqual(["HOME", "HOOKLINE_HOME", "PATH"]);
  });
});
