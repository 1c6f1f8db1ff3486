import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { machineReportSchema } from "@/core/machine-report";
import { redactJson } from "@/core/redaction/redact-json";
import { type Machine, RECORDER } from "../support/machine";
import type { StubServer } from "../support/stub-server";
import { BUNDLE, POLICY, SETTINGS } from "./constants";
import { connected, eventually, installed, warmUp } from "./setup";

const ONE_SHOT = { env: { HOOKLINE_RESIDENT: "0" } };

const batchesOf = (server: StubServer) =>
  server.requests.filter(({ path }) => path === "/api/v1/events").map(({ body }) => JSON.parse(body));
const reportsOf = (server: StubServer) =>
  batchesOf(server).flatMap(({ machine }) => (machine ? [v.parse(machineReportSchema, machine)] : []));

describe("a machine's report", () => {
  test("goes with the first batch, and then once a minute", async () => {
    const { machine, server } = await connected();
    await warmUp(machine);
    await eventually(() => server.events.length).toBe(1);
    await machine.fire(machine.bash("ls"));
    await machine.fire("{");
    await eventually(() => server.events.length).toBe(2);
    const [version, build] = (await machine.run("--version")).match(/[\w.]+/g)!;
    const recorder = { version, build };
    expect(reportsOf(server)).toMatchObject([
      {
        recorder,
        backlog: 0,
        dropped: 0,
        latency: { hooks: 1 },
        checkouts: [{ repo: "example.com/acme/shop", recorder, problems: [] }],
      },
    ]);

    const earlier = new Date(Date.now() - 61_000);
    utimesSync(machine.privateFiles("reports")[0]!, earlier, earlier);
    await machine.fire(machine.bash("ls"));
    await eventually(() => reportsOf(server).length).toBe(2);
    const { dropped, latency } = reportsOf(server)[1]!;
    expect([dropped, latency!.hooks]).toEqual([1, 3]);
    expect(latency!.medianMs).toBeGreaterThan(0);
    expect(latency!.p95Ms).toBeGreaterThanOrEqual(latency!.medianMs);
  });

  test("counts a backlog, and says when it is gone", async () => {
    const { machine, server } = await connected();
    for (const name of ["1", "2", "open"])
      machine.write(
        join(machine.privateFolder, "spool", encodeURIComponent(server.url), `${name}.jsonl`),
        "{}\n".repeat(1200),
      );
    await machine.run("flush");
    expect(batchesOf(server).map(({ machine: report }) => report?.backlog)).toEqual([
      2600,
      undefined,
      undefined,
      undefined,
      undefined,
      0,
    ]);
  });

  test("tells of settings that stop the hook, with no path, and of no other server's repository", async () => {
    const { machine, server } = await connected();
    machine.git("init", "-q", "../private-work");
    for (const name of ["init", "doctor"]) await machine.cli([name], { cwd: "../private-work" });
    await machine.fire(machine.payload("UserPromptSubmit-prompt"), {
      ...ONE_SHOT,
      launchedIn: "../private-work",
    });
    machine.write(".claude/settings.local.json", { disableAllHooks: true });
    await machine.cli(["doctor"]);
    expect(reportsOf(server).at(-1)!.checkouts).toMatchObject([
      { problems: ['"disableAllHooks" in the local settings turns every hook off.'] },
    ]);
    expect(JSON.stringify(server.requests)).not.toContain(machine.folder);
  });
});

test("a pause outside any repository reaches the servers that this machine has worked for", async () => {
  const { machine, server } = await connected();
  await warmUp(machine);
  await machine.cli(["pause"], { cwd: machine.folder });
  await eventually(() => server.events.map(({ kind }) => kind)).toEqual(["prompt", "pause"]);
});

describe("capture", () => {
  const TOKEN = ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_");
  const captured = async (machine: Machine) =>
    (await machine.run("capture", "show"))
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));

  test("saves redacted inputs on both paths, for their owner alone, only while it is on", async () => {
    const machine = await installed();
    machine.write(POLICY, { ...machine.readJson(POLICY), redact: ["acme_[a-z0-9]{8}"] });
    await warmUp(machine);
    expect(machine.privateFiles("capture")).toEqual([]);
    await machine.run("capture", "on");
    await machine.fire(machine.bash(`deploy ${TOKEN} acme_12345678`), ONE_SHOT);
    await machine.fire(
      machine.payload("PreToolUse-mcp", { tool_input: { password: "made-up-77", note: "x ".repeat(5000) } }),
    );
    await machine.fire(`{"half": "${TOKEN}`);
    await eventually(async () => (await captured(machine)).length).toBe(3);
    await machine.run("pause");
    await machine.fire(machine.bash("ls"), ONE_SHOT);
    await machine.run("resume");
    await machine.run("capture", "off");
    await machine.fire(machine.bash("ls"), ONE_SHOT);

    expect(await captured(machine)).toMatchObject([
      { input: { cwd: "~/shop", tool_input: { command: "deploy [redacted] [redacted]" } } },
      {
        input: {
          tool_input: { password: "[redacted]", note: expect.stringMatching(/^[x ]{1900,2000}\[cut\]$/) },
        },
      },
      { isReadable: false, input: '{"half": "[redacted]' },
    ]);
    for (const path of machine.privateFiles("capture")) expect(statSync(path).mode & 0o777).toBe(0o600);
    await machine.run("capture", "clear");
    expect(machine.privateFiles("capture")).toEqual([]);
  });

  test("ends by itself, and is deleted a day later", async () => {
    const machine = await installed();
    expect((await machine.cli(["capture", "on", "--minutes", "2000"])).code).toBe(2);
    await machine.run("capture", "on", "--minutes", "1");
    await machine.fire(machine.bash("ls"), ONE_SHOT);
    for (const [hoursAgo, inputs] of [
      [1, 1],
      [25, 0],
    ] as const) {
      const end = new Date(Date.now() - hoursAgo * 3600_000);
      utimesSync(join(machine.privateFolder, "capture/until"), end, end);
      await machine.fire(machine.bash("ls"), ONE_SHOT);
      expect(await captured(machine)).toHaveLength(inputs);
    }
  });

  test("no token survives, wherever the cut falls, and no input is kept whole past the limit", () => {
    fc.assert(
      fc.property(fc.integer({ min: 1900, max: 2100 }), fc.jsonValue(), (length, other) => {
        const text = `${" ".repeat(length)}${TOKEN} and more`;
        const wide = Array.from({ length: 60 }, () => Array.from({ length: 60 }, () => text));
        const kept = JSON.stringify(redactJson({ [TOKEN]: other, text, wide }, "/home/ann"));
        expect(kept).not.toContain(TOKEN.slice(0, 8));
        expect(kept.length).toBeLessThan(50_000);
      }),
      { seed: 7, numRuns: 30 },
    );
  });
});

describe("upgrade", () => {
  const withVersion = (bundle: string, version: string) =>
    bundle.replace(/hookline \S+ /, `hookline ${version} `);

  test("installs the server's recorder and its entries, keeps the policy, and goes back only by force", async () => {
    const { machine, server } = await connected("--preset", "strict");
    const [policy, settings] = [machine.read(POLICY), machine.readJson(SETTINGS)];
    machine.write(SETTINGS, { ...settings, hooks: { ...settings.hooks, Stop: undefined } });
    server.recorder = withVersion(machine.read(RECORDER), "10.0.0");
    expect((await machine.cli(["upgrade"], { recorder: BUNDLE })).stdout).toContain("is now 10.0.0");
    expect(machine.read(BUNDLE) === server.recorder).toBe(true);
    expect([machine.read(POLICY), machine.readJson(SETTINGS)]).toEqual([policy, settings]);
    expect(await machine.run("upgrade")).toContain("already");

    server.recorder = withVersion(server.recorder, "9.0.0");
    expect(await machine.cli(["upgrade"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--force"),
    });
    expect(await machine.run("upgrade", "--force")).toContain("is now 9.0.0");
  });

  test("runs nothing that is not a recorder, nor anything from a server that the person has not logged in to", async () => {
    const { machine, server } = await connected();
    server.recorder = "<html>Sign in to the proxy</html>";
    expect((await machine.cli(["upgrade"])).stderr).toContain("not Hookline's");
    await machine.run("logout");
    server.requests.length = 0;
    expect((await machine.cli(["upgrade"])).stderr).toContain("login");
    expect(server.requests).toEqual([]);
    expect(machine.read(BUNDLE) === machine.read(RECORDER)).toBe(true);
  });
});
