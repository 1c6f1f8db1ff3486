/** Gates in the real client, against a scripted model. The only pushes go to a scratch bare remote. */
import { resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { connected, installed, newMachine } from "../recorder/setup";
import { drive } from "../support/drive-claude.mjs";
import { gateEvents, isRunning, resultsOf, setGates } from "../support/gates";
import type { Machine } from "../support/machine";
import { canRunClient } from "../support/programs";
import { ADMIN, startServer } from "../support/server";

const bash = (command: string) => ({ tools: [{ name: "Bash", input: { command } }] });
const write = (machine: Machine, path: string, content: string) => ({
  tools: [{ name: "Write", input: { file_path: machine.path(path), content } }],
});
const subagent = (subagent_type: string, prompt: string, ...texts: string[]) => ({
  tools: [
    {
      name: "Agent",
      input: { description: "Help", prompt, subagent_type, run_in_background: false },
      steps: texts.map((text) => ({ text })),
    },
  ],
});

async function runClient(machine: Machine, steps: object[], { cwd = ".", verdicts = [] as object[] } = {}) {
  const args = ["--allowedTools", "Bash,Write,Agent", "--output-format", "stream-json", "--verbose"];
  const run = await drive({ cwd: machine.path(cwd), home: machine.home, steps, args, verdicts });
  expect(run.exitCode, run.stderr).toBe(0);
  const turns = run.requests.filter(({ tools }) => tools?.length);
  /** All that the model had been told by the last request of the conversation that opens with these words. */
  const toldIn = (opening: string) =>
    JSON.stringify(turns.findLast(({ messages }) => JSON.stringify(messages[0]).includes(opening)).messages);
  const shown = run.stdout
    .split("\n")
    .filter((line) => line.includes('"subtype":"informational"'))
    .map((line) => JSON.parse(line).content)
    .join("\n");
  return { ...run, turns, toldIn, told: toldIn("Do the task."), shown };
}

function addRemote(machine: Machine) {
  machine.git("init", "-q", "--bare", "../remote.git");
  machine.git("remote", "add", "scratch", "../remote.git");
}

describe.skipIf(!canRunClient)("gates in the real client", () => {
  test.for(["off", "log", "warn", "block"])("each gate at %s", async (stage) => {
    const machine = await installed();
    addRemote(machine);
    const failing = (on: string, more = {}) => ({
      id: on,
      on,
      stage,
      run: `cat ../${on}.out; exit 1`,
      ...more,
    });
    const FAILING = ["session-start", "edit", "commit", "push", "subagent-stop", "stop"];
    for (const on of FAILING) machine.write(`../${on}.out`, `src/${on}.ts:7:1: error: made up for ${on}\n`);
    await setGates(machine, [
      { id: "context", on: "session-start", stage, run: "echo context-$((6*7))" },
      failing("session-start"),
      failing("edit", { files: "src/**" }),
      failing("commit"),
      failing("push"),
      failing("subagent-stop", { agent: "general-purpose", tries: 1 }),
      { id: "review", on: "subagent-stop", agent: "Explore", review: true, stage, tries: 1 },
      failing("stop", { tries: 2 }),
    ]);
    const { told, toldIn, shown, toolResults } = await runClient(machine, [
      write(machine, "src/a.ts", "export {};\n"),
      bash("git add src && git commit -qm Add"),
      bash("git push -q scratch main"),
      subagent("general-purpose", "Build the part."),
      subagent("Explore", "Review the part.", "Critical: src/a.ts:1 leaks a made-up key\nWarning: no test"),
    ]);

    const isTold = stage === "warn" || stage === "block";
    expect(told.includes("context-42")).toBe(stage !== "off");
    for (const on of FAILING) {
      const conversation = on === "subagent-stop" ? toldIn("Build the part.") : told;
      expect(conversation.includes(`src/${on}.ts:7:1: error: made up for ${on}`), on).toBe(isTold);
      if (on !== "session-start" && on !== "subagent-stop")
        expect(shown.includes(`Hookline gate ${on} failed`), on).toBe(isTold);
    }
    expect(told.includes("- Critical: src/a.ts:1 leaks a made-up key")).toBe(isTold);
    expect(toldIn("Review the part.").includes("End your review with its findings")).toBe(stage !== "off");
    if (!isTold) expect(told + shown).not.toMatch(/Hookline gate \S+ failed/);

    const isBlocked = stage === "block";
    expect(toolResults.slice(1, 3).map(({ isError }) => isError)).toEqual([isBlocked, isBlocked]);
    expect(machine.git("log", "--oneline").includes("Add")).toBe(!isBlocked);
    expect(machine.git("ls-remote", "scratch") === "").toBe(isBlocked);
    // However often it fails, the turn ends.
    const tellings = new Set(told.match(/Hookline gate stop failed.*?\\n/g));
    expect(tellings.size).toBe({ warn: 1, block: 2 }[stage] ?? 0);
    expect(shown.includes("Hookline gate stop failed (exit code 1). Hookline gave up after 2 tries")).toBe(
      isBlocked,
    );

    const events = gateEvents(machine);
    const once = ["context", ...FAILING.slice(0, -1), "review", "stop"];
    if (!isBlocked) expect(events.map(({ detail }) => detail)).toEqual(stage === "off" ? [] : once);
    else
      expect(events.filter(({ detail }) => detail === "stop").map(({ gate }) => !!gate!.gaveUp)).toEqual([
        false,
        false,
        true,
      ]);
    expect(JSON.stringify(machine.spooled())).not.toContain("leaks");
    expect(machine.spooled().flatMap(({ outcome }) => outcome?.rule ?? [])).toEqual(
      isBlocked ? ["gate:commit", "gate:push"] : [],
    );
  });

  test("with both installs each gate runs once, a hostile name is only a name, and a hung gate leaves nothing", async () => {
    const { machine } = await connected();
    const HOSTILE = "a b$(touch x).ts";
    const nap = `sleep 987.${process.pid}`;
    await setGates(
      machine,
      [
        { id: "start", on: "session-start", run: "true" },
        { id: "format", on: "edit", files: "**/*.ts", run: `${resolve("node_modules/.bin/oxfmt")} "$FILE"` },
        { id: "commit", on: "commit", run: "true" },
        {
          id: "hang",
          on: "stop",
          stage: "block",
          timeout: 1,
          run: `trap '' TERM; ${nap} & timeout 999 ${nap} & wait`,
        },
      ],
      { summary: true },
    );
    machine.write("sub/keep.md", "");
    for (const cwd of [".", "sub"]) {
      machine.git("add", "-A");
      const before = machine.git("ls-files");
      const steps = [
        write(machine, `${cwd}/${HOSTILE}`, "const  a=1"),
        bash("git commit -qm Add --allow-empty"),
      ];
      const { told, shown } = await runClient(machine, steps, { cwd });
      expect(machine.read(`${cwd}/${HOSTILE}`)).toBe("const a = 1;\n");
      expect(machine.git("ls-files")).toBe(before);
      expect(machine.git("ls-files", "--others")).toBe(cwd === "." ? HOSTILE : `sub/${HOSTILE}`);
      expect(told).toContain(
        "Hookline gate hang timed out after 1 s and was ended. That is not a failed check.",
      );
      expect(isRunning(nap)).toBe(false);
      expect(shown).toMatch(/Files changed: (sub\/)?a b\$\(touch x\)\.ts\n.*Checks passed: format, commit\n/);
      // Four messages of 1,350 tokens each.
      expect(shown).toMatch(/Remaining risks: hang \(timeout\)\n.*Tokens: 5,400, cost unknown/);
    }
    const once = ["start passed", "format passed", "commit passed", "hang timeout"];
    expect(resultsOf(machine)).toEqual([...once, ...once]);
  });

  test("a failed gate is a break on the real server, whose briefing and prices reach the next session", async () => {
    const server = await startServer();
    onTestFinished(() => server.dispose());
    const machine = newMachine();
    await machine.connect({ url: server.url, token: ADMIN.token });
    const gates = [
      { id: "brief", on: "session-start", brief: true },
      { id: "syntax", on: "stop", run: "node --check cart.js", stage: "block" },
    ];
    await setGates(machine, gates, { summary: true });
    const first = await runClient(machine, [
      write(machine, "cart.js", "let;;(\n"),
      { text: "Done." },
      bash("echo 'let a;' >cart.js"),
    ]);
    expect(first.told).toMatch(/Try 1 of 3.*cart\.js:\d/);
    await machine.run("flush");
    expect((await server.get("/files")).rows).toMatchObject([{ path: "cart.js", breaks: 1, unrepaired: 0 }]);

    const model = first.turns[0].model;
    const price = { input: 1000, output: 1000, cacheWrite5m: 1000, cacheWrite1h: 1000, cacheRead: 1000 };
    await server.post("/prices", { model, fromDay: "2026-01-01", ...price });
    await machine.run("init");
    const second = await runClient(machine, []);
    expect(second.told).toContain("cart.js (breaks: 1, edits: 2)");
    expect(second.shown).toMatch(/Files changed: none[^]*Tokens: 1,350, about \$1\.35/);
    expect(resultsOf(machine).filter((line) => line.startsWith("syntax"))).toEqual([
      "syntax failed",
      "syntax passed",
    ]);
  });

  test("a reviewer in the background cannot keep a turn going for ever", async () => {
    const machine = await installed();
    await setGates(machine, [
      { id: "review", on: "subagent-stop", agent: "general-purpose", review: true, stage: "block", tries: 1 },
    ]);
    const review = (prompt: string) => ({
      tools: [
        {
          name: "Agent",
          input: { description: "Review", prompt, subagent_type: "general-purpose" },
          steps: [bash("sleep 1.5"), { text: "Critical: it is still wrong" }],
        },
      ],
    });
    const [waiting, done] = [{ text: "Waiting." }, { text: "Done." }];
    const { told, shown } = await runClient(machine, [
      review("Review it."),
      waiting,
      done,
      review("Review it again."),
      waiting,
      done,
    ]);
    expect(told).toContain("Try 1 of 1");
    expect(shown.match(/was sent back|gave up/g)).toEqual(["was sent back", "gave up"]);
  });

  test("prompt gates are asked by the client, and its objections reach the model", async () => {
    const machine = await installed();
    addRemote(machine);
    await setGates(machine, [
      { id: "secure", on: "edit", files: "auth/**", prompt: "Is it safe?" },
      { id: "message", on: "commit", prompt: "Is the message clear?", stage: "block" },
      { id: "branch", on: "push", prompt: "Is it the right branch?", stage: "warn" },
      { id: "other", on: "subagent-stop", agent: "Plan", prompt: "Never asked", stage: "block" },
      { id: "handed", on: "subagent-stop", agent: "general-*", prompt: "Is it handed over?", stage: "block" },
      { id: "done", on: "stop", prompt: "Is it done?", stage: "block" },
    ]);
    const no = (reason: string) => ({ ok: false, reason });
    const { told, toldIn, requests } = await runClient(
      machine,
      [
        write(machine, "notes/a.md", "a"),
        write(machine, "auth/a.ts", "a"),
        bash("git commit -qm Add --allow-empty"),
        bash("git push -q scratch main"),
        subagent("general-purpose", "Build the part."),
      ],
      {
        verdicts: [
          no("Unsafe."),
          no("Unclear."),
          no("Wrong branch."),
          no("Not handed."),
          { ok: true, reason: "Yes." },
          no("Undone."),
        ],
      },
    );
    const asked = requests
      .filter(({ tools }) => !tools?.length)
      .map(({ messages }) => /Hookline gate (\w+)\./.exec(JSON.stringify(messages.at(-1)))?.[1]);
    expect(asked).toEqual(["secure", "message", "branch", "handed", "handed", "done", "done"]);
    for (const reason of ["Unsafe.", "Unclear.", "Wrong branch.", "Undone."]) expect(told).toContain(reason);
    expect(toldIn("Build the part.")).toContain("Not handed.");
    expect(machine.git("log", "--oneline")).not.toContain("Add");
    expect(machine.git("ls-remote", "scratch")).not.toBe("");
  });
});
