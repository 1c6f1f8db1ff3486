import { appendFileSync, mkdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Machine, RECORDER } from "../support/machine";
import { placeSample, rowsOf, SAMPLES } from "./import-support";
import { connected, forcePushAt, installed } from "./setup";

const importAll = async (machine: Machine, ...args: string[]) =>
  JSON.parse(await machine.run("import", "--json", ...args));
const save = (machine: Machine, name: string, text: string) =>
  machine.write(join(machine.home, ".claude/projects", `${name}.jsonl`), text);
const ofKind = (machine: Machine, kind: string) => machine.spooled().filter((event) => event.kind === kind);

describe("what is imported", () => {
  test("the events are the hook's own, but for times", async () => {
    const [live, past] = [await installed(), await installed()];
    await live.replay("break-and-fix");
    placeSample(past, "break-and-fix");
    expect(await importAll(past)).toMatchObject({ sessions: 1, calls: 11, messages: 11 });
    const comparable = (machine: Machine) =>
      machine
        .spooled()
        .filter(({ kind }) => kind !== "usage" && kind !== "session-end")
        .map(({ id, kind, session, turn, folder, call, outcome }) => ({
          id,
          kind,
          session,
          turn,
          folder,
          call,
          outcome: outcome && { ...outcome, durationMs: undefined },
        }))
        .sort((a, b) => a.id.localeCompare(b.id));
    expect(comparable(past)).toEqual(comparable(live));
    expect(past.spooled().every(({ isImported }) => isImported)).toBe(true);
  });

  test("a subagent's calls, steps and usage name it", async () => {
    const machine = await installed();
    await importAll(machine, placeSample(machine, "subagent"));
    const events = machine.spooled().filter(({ subagent }) => subagent?.type === "general-purpose");
    expect(events.map(({ kind }) => kind).join(" ")).toBe(
      "subagent-start call outcome subagent-stop usage usage",
    );
    expect(ofKind(machine, "prompt")).toHaveLength(1);
  });

  test("a call keeps the ending that it had, whatever today's rules say", async () => {
    const machine = await installed(forcePushAt("block"));
    const error = (content: string) => ({ is_error: true, content });
    const decided = (decision: string) => ({ permissionDecision: { decision } });
    const refused = (refusedBy: string) => ({ status: "refused", refusedBy });
    const stopped = error("The user doesn't want to proceed with this tool use.");
    const cases: [object, object, object][] = [
      [{}, {}, { status: "ok" }],
      [{ content: "User rejected 3 rows" }, {}, { status: "ok" }],
      [error("Exit code 2"), {}, { status: "failed", exitCode: 2 }],
      [error("Permission to use Bash with command x has been denied."), {}, refused("native")],
      [error("PreToolUse:Bash hook error: no"), decided("reject"), refused("hook")],
      [stopped, {}, refused("person")],
      [stopped, decided("accept"), { status: "interrupted" }],
      [error("This needs approval."), decided("reject"), refused("unattended")],
      [error("Exit code 137\n[Request interrupted by user for tool use]"), {}, { status: "interrupted" }],
      [{ content: "Command running in background with ID: a" }, {}, { status: "backgrounded" }],
      [{}, { toolUseResult: { backgroundTaskId: "a" } }, { status: "backgrounded" }],
    ];
    const { bash, use } = rowsOf(machine.repo);
    const calls = cases.map(([block, fields], index) => bash(`t${index}`, "git push --force", block, fields));
    save(machine, "p/a", calls.join("") + use("unanswered", "Bash", { command: "git push --force" }));
    await importAll(machine);
    expect(ofKind(machine, "outcome").map(({ outcome }) => outcome)).toMatchObject(
      cases.map((row) => row[2]),
    );
    expect(ofKind(machine, "outcome").filter(({ outcome }) => outcome?.rule)).toEqual([]);
    expect(ofKind(machine, "call").map(({ call }) => call?.matches)).toEqual(
      Array.from({ length: cases.length + 1 }, () => [{ rule: "git-force-push", stage: "block" }]),
    );
  });

  test("secrets and texts stay on the machine, and local commands are not prompts", async () => {
    const machine = await installed();
    const { prompt, bash, answer } = rowsOf(machine.repo);
    const secret = ["ghp", "a1B2".repeat(9)].join("_");
    const rows = [
      prompt("p1", "marker"),
      prompt("p2", "<command-name>/compact</command-name>"),
      prompt("p3", "marker", { isCompactSummary: true }),
      bash("t", `deploy --token ${secret}`, { content: "marker" }),
      answer("m", { content: [{ type: "text", text: "marker" }] }),
    ];
    save(machine, "p/a", rows.join(""));
    await importAll(machine);
    expect(JSON.stringify(machine.spooled())).not.toMatch(new RegExp(`marker|${secret}`));
    expect(ofKind(machine, "call")[0]?.call?.target).toBe("deploy --token [redacted]");
    expect(ofKind(machine, "prompt").map(({ turn }) => turn)).toEqual(["p1"]);
  });

  test("a fork's copies count once, in the session that made them", async () => {
    const machine = await installed();
    const [parent, fork] = [rowsOf(machine.repo, "parent"), rowsOf(machine.repo, "fork")];
    const own = fork.prompt("p2", "Go on.", { turnPromptId: "p2" }) + fork.bash("t2", "ls");
    save(machine, "p/a", fork.prompt("p2", "Go on.", { turnPromptId: "p1" }) + fork.bash("t1", "ls") + own);
    save(machine, "p/b", parent.prompt("p1") + parent.bash("t1", "ls"));
    expect(await importAll(machine)).toMatchObject({ calls: 2, messages: 2, sessions: 2 });
    for (const kind of ["session-start", "prompt", "call", "usage"])
      expect(ofKind(machine, kind).map(({ session }) => session)).toEqual(["parent", "fork"]);
  });

  test.each([
    ["a BOM and CRLF", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`, {}],
    ["no final newline", (text: string) => text.trimEnd(), {}],
    ["a half-written last line", (text: string) => `${text}{"type":"user","mess`, { damaged: 1 }],
    [
      "odd rows",
      (text: string) => `${text}\n{"type":"new"}\nnull\n{"type":"user"}\n`,
      { damaged: 1, otherRows: 2 },
    ],
  ])("%s changes no event", async (_name, change, skipped) => {
    const machine = await installed();
    const { prompt, bash } = rowsOf(machine.repo);
    save(machine, "p/a", change(prompt("p") + bash("t", "ls")));
    expect(await importAll(machine)).toMatchObject({
      events: 5,
      skipped: { damaged: 0, otherRows: 0, ...skipped },
    });
  });
});

describe("which transcripts", () => {
  test("subfolders and worktrees are this repository's, and look-alikes are not", async () => {
    const machine = await installed();
    machine.git("worktree", "add", "-q", "../feature");
    for (const other of ["../shop-api", "vendor/lib"]) machine.git("init", "-q", other);
    const launches = [
      ".",
      "api",
      "../feature",
      ".claude/worktrees/gone",
      "../shop-api",
      "vendor/lib",
      "../lost",
    ];
    for (const [index, launch] of launches.entries()) {
      const { use, result } = rowsOf(machine.path(launch), launch);
      const text =
        use(`t${index}`, "Read", { file_path: machine.path(`${launch}/a.js`) }) + result(`t${index}`);
      machine.write(join(machine.home, `config/projects/-shop-api/${index}.jsonl`), text);
    }
    const { stdout } = await machine.cli(["import"], {
      env: { CLAUDE_CONFIG_DIR: join(machine.home, "config") },
    });
    expect(stdout).toContain("Left out 3 transcripts");
    expect(
      Object.fromEntries(ofKind(machine, "call").map(({ session, call }) => [session, call?.target])),
    ).toEqual({
      ".": "a.js",
      api: "api/a.js",
      "../feature": "a.js",
      ".claude/worktrees/gone": "a.js",
    });
  });

  test("a named folder from a repository that moved is read as this one's", async () => {
    const machine = await installed(undefined, { name: "store", remote: null });
    expect(await machine.run("import", SAMPLES)).toContain("/home/dev/shop is not on this machine");
    expect(ofKind(machine, "call").map(({ call }) => call?.target)).toContain("src/cart.js");
    expect(JSON.stringify(machine.spooled())).not.toContain("/home/dev");
  });

  test("of several folders that are gone, only one with this repository's name is taken", async () => {
    const machine = await installed();
    for (const [index, cwd] of ["/gone/shop", "/gone/shop/api", "/gone/diary", "D:\\gone\\shop"].entries())
      save(machine, `p${index}/a`, rowsOf(cwd).bash(`t${index}`, "ls"));
    expect(await importAll(machine)).toMatchObject({ calls: 0, otherTranscripts: 4 });
    expect(await importAll(machine, "../.claude/projects")).toMatchObject({
      unclaimedFolders: ["/gone/diary"],
    });
    expect(ofKind(machine, "call").map(({ folder }) => folder)).toEqual(["", "api", ""]);
  });

  test("no transcripts is no fault, but a wrong path is", async () => {
    const machine = await installed();
    expect(await machine.run("import")).toContain("Found no transcript");
    expect(await machine.cli(["import", "nowhere"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("no such file"),
    });
  });
});

describe("sending", () => {
  test("it waits out a busy server, and keeps the events while one is down", async () => {
    const { machine, server } = await connected();
    await server.down();
    const failed = await machine.cli(["import", SAMPLES, "--json"]);
    const { events, waiting } = JSON.parse(failed.stdout);
    expect([failed.code, waiting]).toEqual([1, events]);
    await server.up();
    server.intercept = (_request, response) => {
      server.intercept = undefined;
      return !!response.writeHead(429, { "retry-after": "1" }).end();
    };
    expect(await importAll(machine, SAMPLES)).toMatchObject({ waiting: 0 });
    expect([server.events.length, server.invalid]).toEqual([events, []]);
  });

  test("it sends as it goes, so a spool that is nearly full does not stop it", async () => {
    const { machine, server } = await connected();
    await server.down();
    await machine.cli(["import", `${SAMPLES}/subagent`]);
    truncateSync(machine.privateFiles("spool")[0]!, 200 * 1024 * 1024);
    await server.up();
    expect(await importAll(machine, SAMPLES)).toMatchObject({ calls: 13, waiting: 0 });
    expect(server.events.filter(({ kind }) => kind === "outcome")).toHaveLength(13);
  });

  test("it stops short of a full spool, and drops nothing", async () => {
    const machine = await installed();
    await importAll(machine, SAMPLES);
    truncateSync(machine.privateFiles("spool")[0]!, 200 * 1024 * 1024);
    expect(await machine.cli(["import", SAMPLES])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("nearly full"),
    });
    expect(machine.privateFiles("counts")).toEqual([]);
  });
});

test("a very long output is read at both ends, wherever its escapes fall", async () => {
  const machine = await installed();
  const { bash } = rowsOf(machine.repo);
  const calls = ["\\", '"', "\0", "✓", '\\"\0é'].flatMap((filler, index) =>
    [0, 1, 2, 3].map((shift) => {
      const pad = " ".repeat(shift);
      const content = `Exit code 3\n${pad}${filler.repeat(1_100_000)}\nsrc/a.ts(1,1): error TS1005: no.${pad}`;
      return bash(`t${index}-${shift}`, "tsc", { is_error: true, content });
    }),
  );
  save(machine, "p/a", calls.join(""));
  await importAll(machine);
  expect(ofKind(machine, "outcome").map(({ outcome }) => outcome)).toMatchObject(
    calls.map(() => ({ exitCode: 3, namedPaths: ["src/a.ts"] })),
  );
});

test("a 600 MB transcript with 20 MB lines is read in at most 250 MB", { timeout: 120_000 }, async () => {
  const machine = await installed();
  const { bash, use } = rowsOf(machine.repo);
  const path = join(machine.home, ".claude/projects/p/a.jsonl");
  mkdirSync(join(path, ".."), { recursive: true });
  const output = `${"✓ passed ".padEnd(997, ".")}\n`.repeat(10_000);
  for (let index = 0; index < 10; index++)
    appendFileSync(
      path,
      bash(`t${index}`, "npm test", { content: output }, { toolUseResult: { stdout: output } }),
    );
  // A hole in the file reads as one line of NULs, and takes no time to write.
  truncateSync(path, 600_000_000);
  appendFileSync(path, `\n${use("last", "Bash", { command: "ls" })}`);

  const probe =
    'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
  const { stdout, stderr } = await machine.start("node", ["--import", probe, RECORDER, "import", "--json"])
    .done;
  expect(JSON.parse(stdout)).toMatchObject({ calls: 11, skipped: { tooLong: 1 } });
  expect(Number(/peak (\d+)/.exec(stderr)?.[1])).toBeLessThan(250_000);
});
