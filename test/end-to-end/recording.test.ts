/** The real recorder against the real server. */
import { readdirSync } from "node:fs";
import { afterEach, beforeEach, expect, test } from "vitest";
import { randomId } from "../support/events";
import { FIXTURES, Machine } from "../support/machine";
import { ADMIN, describeOnOneDatabase, type Server, startServer } from "../support/server";

describeOnOneDatabase("recording", (database) => {
  let server: Server, machine: Machine;
  beforeEach(async () => {
    server = await startServer(database);
    machine = new Machine();
    await machine.connect({ url: server.url, token: ADMIN.token });
  });
  afterEach(async () => {
    await machine.dispose();
    await server.dispose();
  });

  test("a run that breaks and fixes a file gives the same figures however often it is replayed", async () => {
    for (const _replay of [1, 2]) {
      await machine.replay("break-and-fix");
      await machine.run("flush");
      expect((await server.get("/commands")).rows).toMatchObject([
        { command: "npm test", runs: 4, failures: 2 },
        { command: "git status", runs: 1, failures: 0 },
      ]);
      expect((await server.get("/files")).rows).toMatchObject([
        { path: "src/cart.js", edits: 3, breaks: 1, unrepaired: 0 },
        { path: "src/price.js", edits: 0, breaks: 0, rejectedEdits: 1 },
      ]);
    }
  });

  test("100 events fired while the server is down arrive once, with no flush", async () => {
    await server.stop("SIGKILL");
    for (let index = 0; index < 100; index++) {
      const oddity = { 10: "\0", 20: "\ud800" }[index] ?? "";
      expect(await machine.fire(machine.bash(`echo ${index}${oddity}`))).toMatchObject({
        code: 0,
        stdout: "",
      });
    }
    await server.start();
    await expect.poll(() => machine.spooled().length, { timeout: 50_000 }).toBe(0);
    const { rows, total } = await server.get("/events?limit=1000");
    expect([total, rows.length, new Set(rows.map(({ target }: any) => target)).size]).toEqual([
      100, 100, 100,
    ]);
  });

  test("neither a secret nor text that is not kept reaches the spool, the database or the log", async () => {
    const secret = ["ghp", `${randomId()}abcd`].join("_");
    const marker = "plainmarker";
    const KEPT =
      /^(hook_event_name|session_id|prompt_id|tool_use_id|tool_name|cwd|permission_mode|model|source|trigger|notification_type|agent_id|agent_type|subagent_type|file_path|notebook_path|path|command)$/;
    const isKept = (holder: any, key: string) =>
      KEPT.test(key) ||
      (key === "reason" && ["Interrupt", "SessionEnd"].includes(holder.hook_event_name)) ||
      (key === "error" && (holder.tool_name === "Bash" || holder.hook_event_name === "StopFailure"));
    function plant(this: any, key: string, value: unknown) {
      return typeof value === "string" && !isKept(this, key) ? `${value} ${marker} ${secret}` : value;
    }

    await server.stop();
    machine.git("remote", "set-url", "origin", `https://someone:${secret}@example.com/acme/shop.git`);
    for (const file of readdirSync(`${FIXTURES}/payloads`)) {
      const payload = JSON.stringify(machine.payload(file.replace(".json", "")), plant);
      expect(await machine.fire(JSON.parse(payload)), file).toMatchObject({ code: 0 });
    }
    const command = `TOKEN=${secret} curl -H "Authorization: Bearer ${secret}" https://api.example.com/readable <<EOF\n${marker}\nEOF`;
    await machine.fire(machine.bash(command));
    await machine.fire(
      machine.payload("PostToolUseFailure-bash", {
        tool_use_id: "toolu_1",
        tool_input: { command },
        error: `Exit code 1\nError: bad token ${secret}`,
      }),
    );
    const spool = JSON.stringify(machine.spooled());
    await server.start();
    await machine.run("flush");

    for (const place of [spool, await server.dump()]) {
      expect(place).toContain("https://api.example.com/readable");
      expect(place.match(new RegExp(`.{0,80}(${secret}|${marker})`))?.[0]).toBeUndefined();
    }
    expect(server.output()).not.toContain(secret);
  });
});
