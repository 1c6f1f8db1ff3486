import { appendFileSync, rmSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { ONE_SHOT, POLICY, SETTINGS } from "./constants";
import { connected, eventually, forcePushAt, installed, newMachine, newServer, warmUp } from "./setup";

describe("sending", () => {
  test("100 events fired while the server is down arrive once, with no flush", async () => {
    const { machine, server } = await connected();
    await server.down();
    await warmUp(machine);
    const odd = ["echo a\0b", "echo \uD800"];
    for (let index = 1; index < 100; index++)
      await machine.fire(machine.bash(odd[index - 1] ?? `echo ${index}`));
    await server.up();
    await eventually(() => server.events.length).toBe(100);
    await eventually(() => machine.privateFiles("spool")).toEqual([]);
    expect(server.received).toHaveLength(100);
    expect(JSON.stringify(server.received)).not.toMatch(/\\u0000|\\ud800/);
  });

  test("needs no flush when every hook has its own process", async () => {
    const { machine, server } = await connected();
    await machine.fire(machine.bash("ls"), ONE_SHOT);
    await eventually(() => server.events.length).toBe(1);
  });

  test("only our own acknowledgement deletes anything", async () => {
    const { machine, server } = await connected();
    const wrongAck = {
      batch: "another",
      stored: 1,
      duplicate: 0,
      rejected: 0,
      rejections: [],
      unknownPolicies: [],
    };
    let hanging: any;
    const faults = [
      (response: any) => (hanging = response),
      (response: any) => response.writeHead(502).end("Bad gateway"),
      (response: any) => response.end("<html>Sign in</html>"),
      (response: any) => response.end(JSON.stringify(wrongAck)),
    ];
    server.intercept = (_, response) => Boolean(faults.shift()?.(response));
    await warmUp(machine);
    await eventually(() => hanging).toBeDefined();
    expect((await machine.fire(machine.bash("ls"))).code).toBe(0);
    hanging.destroy();
    await eventually(() => server.events.length).toBe(2);
    expect(faults).toEqual([]);
    expect(server.received).toHaveLength(2);
  });

  test("a rejected, oversized or torn event is set aside and holds up no other", async () => {
    const [machine, server] = [await installed(undefined, ONE_SHOT), await newServer()];
    for (const word of ["first", "rejected"]) await machine.fire(machine.bash(`echo ${word}`));
    appendFileSync(machine.privateFiles("spool")[0]!, `"${"x".repeat(9e6)}"\n`);
    appendFileSync(machine.privateFiles("spool")[0]!, '{"id":"torn');
    await machine.fire(machine.bash("echo last"));
    server.reject = ({ call }) => (call?.target === "echo rejected" ? "Not this one." : undefined);
    await machine.run("login", server.url, "--token", server.token);
    await machine.run("flush");
    expect(server.events.map(({ call }) => call!.target)).toEqual(["echo first", "echo last"]);
    expect(machine.read(join(machine.privateFolder, "rejected.jsonl"))).toContain("Not this one.");
    expect(await machine.run("doctor")).toMatch(/half written: 1[^]*rejected.jsonl: 2/);
  });

  /** A stopped machine with a sealed segment for each list of words, and a gateway that refuses some batches. */
  async function spoolFor(segments: string[][], status: number, isRefused: (body: string) => boolean) {
    const { machine, server } = await connected();
    await machine.fire(machine.bash("echo WORD"));
    await eventually(() => [server.events.length, machine.privateFiles("spool")]).toEqual([1, []]);
    await machine.run("stop");
    const [event] = server.received.splice(0);
    const folder = join(machine.privateFolder, "spool", encodeURIComponent(server.url));
    let count = 0;
    const lineOf = (word: string) =>
      JSON.stringify({ ...event, id: String(count++).padStart(32, "0") }).replaceAll("WORD", word);
    for (const [index, words] of segments.entries())
      machine.write(join(folder, `${index}.jsonl`), words.map(lineOf).join("\n"));
    server.intercept = ({ path, body }, response) =>
      path === "/api/v1/events" &&
      isRefused(body) &&
      Boolean(response.writeHead(status).end('{"error":"Bad request."}'));
    const sent = () =>
      server.events.flatMap(({ call }) => (call ? [String(call.target).slice(5)] : [])).sort();
    return { machine, server, sent, folder };
  }

  const isPoisoned = (body: string) => body.includes("poison");

  test.for([400, 403, 413, 422, 500])(
    "lines that get a %i hold up no other, and arrive once that is mended",
    async (status) => {
      const segments = [[...Array(13).fill("poison"), "a"], ["poison"], ["b"]];
      const { machine, server, sent } = await spoolFor(segments, status, isPoisoned);
      expect(await machine.cli(["flush"])).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("14 events"),
      });
      expect(sent()).toEqual(["a", "b"]);
      server.intercept = undefined;
      await machine.run("flush");
      expect(server.events).toHaveLength(16);
      expect(machine.privateFiles("spool")).toEqual([]);
    },
  );

  test("a passing 400 costs no event", async () => {
    let batches = 0;
    const { machine, sent } = await spoolFor(
      [["a"]],
      400,
      (body) => body.includes("echo a") && ++batches === 1,
    );
    await machine.run("flush");
    expect(sent()).toEqual(["a"]);
  });

  test("a gateway that refuses every batch with an event in it costs none", async () => {
    const segments = [Array(9).fill("a"), ["b"]];
    const { machine } = await spoolFor(segments, 400, (body) => !body.includes('"events":[]'));
    expect((await machine.cli(["flush"])).code).toBe(1);
    expect(machine.spooled()).toHaveLength(10);
  });

  test("a refused line does not jam a full spool", async () => {
    const { machine, sent, folder } = await spoolFor([["poison", "a"], ["b"]], 403, isPoisoned);
    for (const [name, size] of [
      ["2.jsonl", 256 << 20],
      ["open.jsonl", 512 << 10],
    ] as const) {
      machine.write(join(folder, name), "");
      truncateSync(join(folder, name), size);
    }
    expect((await machine.cli(["flush"])).code).toBe(1);
    expect(sent()).toEqual(["a", "b"]);
    expect(machine.spooled()).toHaveLength(1);
  });

  test("nor one that cannot be written to", async () => {
    const { machine, server, sent, folder } = await spoolFor([["poison", "a"], ["b"]], 403, isPoisoned);
    symlinkSync("missing/file", join(folder, "held-open.jsonl"));
    expect((await machine.cli(["flush"])).code).toBe(1);
    expect(sent()).toEqual(["a", "b"]);
    server.intercept = undefined;
    await machine.run("flush");
    expect(sent()).toEqual(["a", "b", "poison"]);
  });

  test("a held line slows no live event, is called stuck in time, and needs no flush", async () => {
    const { machine, server, sent, folder } = await spoolFor([["poison"]], 500, isPoisoned);
    const tries = () => server.requests.filter(({ body }) => isPoisoned(body)).length;
    await warmUp(machine);
    await eventually(tries).toBeGreaterThan(2);
    const longAgo = new Date(Date.now() - 3600_000);
    utimesSync(join(folder, "held-since"), longAgo, longAgo);
    await eventually(tries).toBeGreaterThan(5);
    const before = tries();
    for (const count of [1, 2, 3, 4]) {
      await machine.fire(machine.bash("echo live"));
      await eventually(sent).toHaveLength(count);
    }
    expect(tries() - before).toBeLessThan(3);
    expect((await machine.cli(["doctor"])).stdout).toMatch(/waited 60 minutes[^]*answered 500/);
    server.intercept = undefined;
    await eventually(sent).toContain("poison");
    await eventually(() => machine.privateFiles("spool")).toEqual([]);
  });

  test("a report that was left out of its batch goes with the next", async () => {
    const hasReport = (body: string) => body.includes('"machine":');
    let reports = 0;
    const { machine, sent, folder } = await spoolFor(
      [["a"], ["b"]],
      400,
      (body) => hasReport(body) && ++reports === 1,
    );
    rmSync(join(machine.privateFolder, "reports"), { recursive: true });
    // Were the first taken as sent, the second batch would be too soon for one, and would leave a backlog.
    machine.write(join(folder, "2.jsonl"), '{"id":"torn');
    await machine.run("flush");
    expect([sent(), reports]).toEqual([["a", "b"], 2]);
  });

  test.for([400, 413, 500])("nothing is set aside where every batch gets a %i", async (status) => {
    const { machine } = await spoolFor([["a", "b"]], status, () => true);
    expect((await machine.cli(["flush"])).code).toBe(1);
    expect(machine.spooled()).toHaveLength(2);
  });

  test("past its cap the spool drops events, counts them and says so", async () => {
    const machine = await installed(undefined, ONE_SHOT);
    await machine.fire(machine.bash("ls"));
    const open = machine.privateFiles("spool")[0]!;
    const sealed = join(dirname(open), "1.jsonl");
    machine.write(sealed, "");
    truncateSync(sealed, 256 * 1024 * 1024);
    truncateSync(open, 512 * 1024);
    const { answer } = await machine.fire(machine.payload("SessionStart-startup"));
    expect(answer.systemMessage).toContain("The spool is full");
    expect(machine.read(join(machine.privateFolder, "counts/dropped"))).toHaveLength(1);
  });

  test("uploads a policy that the server has not seen", async () => {
    const { machine, server } = await connected();
    machine.setRules(forcePushAt("warn"));
    await machine.fire(machine.bash("ls"));
    await eventually(() => server.uploads.at(-1).policy.rules).toEqual(forcePushAt("warn"));
  });

  test("flush fails while events wait, and says why", async () => {
    const { machine, server } = await connected();
    server.isRevoked = true;
    await machine.fire(machine.bash("ls"));
    expect(await machine.cli(["flush"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not valid"),
    });
    await eventually(() => machine.privateFiles("spool").join()).toContain("failure.json");
    const { answer } = await machine.fire(machine.payload("SessionStart-startup"));
    expect(answer.systemMessage).toContain("Run: node .claude/hookline/hookline.mjs login");
    expect((await machine.cli(["doctor"])).code).toBe(1);
    server.isRevoked = false;
    expect(JSON.parse(await machine.run("flush", "--json"))).toMatchObject({ waiting: 0 });
  });

  test("a CI session sends everything before its last hook ends, and stores no token", async () => {
    const server = await newServer();
    const machine = newMachine({ env: { HOOKLINE_DSN: server.url.replace("//", `//${server.token}@`) } });
    await machine.run("init", "--server", server.url);
    await machine.replay("break-and-fix");
    expect(server.events).toHaveLength(25);
    expect(server.invalid).toEqual([]);
    await machine.run("stop");
    expect(machine.privateFiles().filter((file) => machine.read(file).includes(server.token))).toEqual([]);
  });
});

describe("login", () => {
  test("waits for approval, and logout undoes all of it", async () => {
    const [machine, server] = [await installed(), await newServer()];
    const settings = join(machine.home, SETTINGS);
    machine.write(settings, '{"theme":"dark"}');
    server.loginStatus = "pending";
    const login = machine.startCli(["login", server.url]);
    await eventually(() => login.output.stdout).toContain(`${server.url}/approve`);
    server.loginStatus = "approved";
    expect(await login.done).toMatchObject({ code: 0, stdout: expect.stringContaining(settings) });
    expect(machine.readJson(POLICY).server).toBe(server.url);
    expect(server.versions).toHaveLength(1);

    await machine.run("logout");
    expect(server.isRevoked).toBe(true);
    expect(machine.read(settings)).toBe('{"theme":"dark"}');
    expect(machine.read(join(machine.privateFolder, "credentials.json"))).not.toContain(server.token);
  });

  test("saves nothing when it is denied, the token is wrong or the address is plain HTTP", async () => {
    const [machine, server] = [await installed(), await newServer()];
    server.loginStatus = "denied";
    const attempts = [
      [[server.url], "denied"],
      [[server.url, "--token", "wrong"], "not valid"],
      [[server.url.replace("127.0.0.1", "0.0.0.0"), "--token", server.token], "--allow-http"],
    ] as const;
    for (const [args, reason] of attempts) {
      expect(await machine.cli(["login", ...args])).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(reason),
      });
    }
    expect(machine.privateFiles().join()).not.toContain("credentials");
    expect(machine.readJson(POLICY).server).toBeUndefined();
  });

  test("nothing is sent before it, and a teammate is invited once", async () => {
    const [machine, server] = [newMachine(), await newServer()];
    await machine.run("init", "--server", server.url);
    const start = () => machine.fire(machine.payload("SessionStart-startup"));
    expect([(await start()).stdout, (await start()).stdout]).toEqual([expect.stringContaining("login"), ""]);
    expect((await machine.cli(["flush"])).code).toBe(1);
    expect(server.requests).toEqual([]);
    await machine.run("login", "--token", server.token);
    await eventually(() => server.events.length).toBe(2);
  });

  test("localhost is another origin than 127.0.0.1, and everything says so", async () => {
    const { machine, server } = await connected();
    machine.write(POLICY, {
      ...machine.readJson(POLICY),
      server: server.url.replace("127.0.0.1", "localhost"),
    });
    const requests = server.requests.length;
    const results = [
      await machine.fire(machine.payload("SessionStart-startup")),
      await machine.cli(["flush"]),
      await machine.cli(["doctor"]),
    ];
    for (const { stdout, stderr } of results) expect(stdout + stderr).toContain("different origins");
    expect(results.map(({ code }) => code)).toEqual([0, 1, 1]);
    expect(server.requests).toHaveLength(requests);
  });

  test("a token follows neither a policy nor a redirect to another server", async () => {
    const { machine, server } = await connected();
    const other = await newServer();
    server.intercept = (_, response) => Boolean(response.writeHead(307, { location: other.url }).end());
    await machine.fire(machine.bash("ls"));
    machine.write(POLICY, { ...machine.readJson(POLICY), server: other.url });
    const env = { HOOKLINE_DSN: server.url.replace("//", `//${server.token}@`) };
    await machine.fire(machine.payload("SessionEnd-exit"), { env });
    expect((await machine.cli(["flush"], { env })).code).toBe(1);
    expect(other.requests).toEqual([]);
  });
});
