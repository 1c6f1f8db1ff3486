import { randomBytes } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { SPOOL_LIMITS } from "@/recorder/spool/queue";
import { ADMIN, startServer } from "../support/server";
import type { StubServer } from "../support/stub-server";
import { ONE_SHOT } from "./constants";
import { connected, eventually, installed, newMachine, newServer, warmUp } from "./setup";

/** Refuses the first batch, and gives the times at which batches come. */
function refuseOnce(server: StubServer, status: number, headers: Record<string, string>) {
  const times: number[] = [];
  server.intercept = ({ path }, response) =>
    path === "/api/v1/events" &&
    times.push(performance.now()) === 1 &&
    !!response.writeHead(status, headers).end();
  return times;
}

test.for([
  [429, { "retry-after": "2" }],
  [503, { date: "Sat, 01 Jan 2000 00:00:00 GMT", "retry-after": "Sat, 01 Jan 2000 00:00:02 GMT" }],
] as const)("after a %i with %j, the sender stays away for that long", async ([status, headers]) => {
  const { machine, server } = await connected();
  const times = refuseOnce(server, status, headers);
  await warmUp(machine);
  await eventually(() => times.length).toBeGreaterThan(0);
  await machine.fire(machine.bash("ls"));
  await eventually(() => server.events.length).toBe(2);
  expect(times[1]! - times[0]!).toBeGreaterThanOrEqual(2000);
});

test("a CI session's last hook waits for a busy server", async () => {
  const [server, machine] = [await newServer(), newMachine()];
  await machine.run("init", "--server", server.url);
  const times = refuseOnce(server, 503, { "retry-after": "1" });
  const env = { HOOKLINE_DSN: server.url.replace("//", `//${server.token}@`) };
  await machine.fire(machine.payload("SessionEnd-other"), { env });
  expect(server.events).toMatchObject([{ kind: "session-end" }]);
  expect(times[1]! - times[0]!).toBeGreaterThanOrEqual(990);
});

test("flush gives up at once on a server that asks for a long wait, and keeps the events", async () => {
  const [machine, server] = [await installed(undefined, ONE_SHOT), await newServer()];
  await machine.fire(machine.bash("ls"));
  server.intercept = ({ path }, response) =>
    path === "/api/v1/events" && !!response.writeHead(429, { "retry-after": "600" }).end();
  await machine.run("login", server.url, "--token", server.token);
  expect(await machine.cli(["flush"])).toMatchObject({ code: 1, stderr: expect.stringContaining("429") });
  expect(machine.spooled()).toHaveLength(1);
});

test("a call is recorded after a recorder died between making its file and writing it", async () => {
  const machine = await installed(undefined, ONE_SHOT);
  const payload = machine.bash("ls");
  machine.write(
    join(machine.privateFolder, "sessions", payload.session_id, `${payload.tool_use_id}.open`),
    "",
  );
  await machine.fire(payload);
  expect(machine.spooled()).toMatchObject([{ kind: "call" }]);
});

test("a line that the real server finds too large, packed or unpacked, holds up no other", async () => {
  const [machine, server] = await Promise.all([installed(undefined, ONE_SHOT), startServer()]);
  onTestFinished(() => server.dispose());
  await machine.fire(machine.bash("echo first"));
  const huge = ["x".repeat(9e6), randomBytes(9e6).toString("base64")];
  appendFileSync(machine.privateFiles("spool")[0]!, huge.map((text) => `"${text}"\n`).join(""));
  await machine.fire(machine.bash("echo last"));
  await machine.run("login", server.url, "--token", ADMIN.token);
  await machine.run("flush");
  expect((await server.get("/events")).total).toBe(2);
  expect(machine.read(join(machine.privateFolder, "counts/rejected"))).toHaveLength(2);
});

test("the spool holds a month of 10,000 events on each working day", async () => {
  const machine = await installed();
  await machine.replay("break-and-fix");
  const events = machine.spooled();
  const bytesEach = Buffer.byteLength(JSON.stringify(events)) / events.length;
  expect(SPOOL_LIMITS.queueBytes / bytesEach).toBeGreaterThan(23 * 10_000);
});
