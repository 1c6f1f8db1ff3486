/** What arrives through a file or a socket, and not as one text. */
import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { readArchive, writeArchive } from "@/server/backup/archive";
import { StartError } from "@/server/errors";
import { ONE_SHOT } from "../recorder/constants";
import { installed, warmUp } from "../recorder/setup";
import { newRepo, newSession } from "../support/events";
import { ADMIN, describeOnEachDatabase, startServer } from "../support/server";
import { FUZZ, mutatedDocument, mutatedJson, mutatedText } from "./mutations";

const UNHURRIED = { timeout: 600_000 };

describeOnEachDatabase("a spool's lines", (database) => {
  test("are each stored or counted however they are damaged, and hold up no other", UNHURRIED, async () => {
    const server = await startServer(database);
    onTestFinished(() => server.dispose());
    const machine = await installed(undefined, ONE_SHOT);
    for (const name of [
      "SessionStart-startup",
      "PermissionRequest-bash",
      "PostToolUse-edit",
      "PostToolUseFailure-bash",
    ])
      await machine.fire(machine.payload(name));
    await machine.fire(machine.bash("git push -f && cat .env > out.txt"));
    const session = newSession(newRepo());
    const tokens = { input: 1, output: 2, cacheWrite5m: 3, cacheWrite1h: 4, cacheRead: 5 };
    const gate = { on: "stop", stage: "log", result: "failed", durationMs: 9, exitCode: 1 };
    const samples = [
      ...machine.spooled(),
      session.ended({ tool: "Bash", target: "ls" }, { status: "refused", refusedBy: "rule", rule: "no-ls" }),
      session.event({ kind: "usage", model: "claude-opus-5-6", tokens }),
      session.event({ kind: "gate", detail: "tests", gate }),
    ].map((event) => JSON.stringify(event));
    // Each gets an id of its own, or the server would read no further than that.
    const damaged = fc
      .sample(mutatedDocument(samples), { ...FUZZ, numRuns: FUZZ.numRuns * 3 })
      .map((line, index) => line.replace(/(?<="id":")[0-9a-f]{8}/, String(index).padStart(8, "0")));
    // These two are over the limits of a whole batch.
    damaged.push("[".repeat(100) + "]".repeat(100), `[${"0,".repeat(1_000_000)}0]`);
    const last = session.run("the last");
    appendFileSync(machine.privateFiles("spool")[0]!, [...damaged, JSON.stringify(last)].join("\n"));
    const waiting = machine.read(machine.privateFiles("spool")[0]!).split("\n").filter(Boolean).length;

    await machine.run("login", server.url, "--token", ADMIN.token);
    await machine.run("flush");
    expect((await server.get(`/events/${last.id}`)).target).toBe("the last");
    const count = (loss: string) => machine.read(join(machine.privateFolder, "counts", loss)).length;
    const [{ stored }] = await server.inspect((query) => query("SELECT count(*)::int AS stored FROM events"));
    expect(stored).toBeGreaterThan(waiting / 10);
    expect(stored + count("torn") + count("rejected")).toBe(waiting);
  });
});

test("the resident process outlives any request, and answers the next", UNHURRIED, async () => {
  const machine = await installed([{ id: "git-force-push", stage: "block" }]);
  const { file, pid, port } = await warmUp(machine);
  const key = machine.read(file).split(" ")[2];
  // The header stays whole, so that no damaged path leads out of this machine's folder.
  const header = `CLAUDE_PROJECT_DIR=${machine.repo}\0`;
  const rest = (payload: object) =>
    `HOOKLINE_LAUNCH=1\0AI_AGENT=claude-code_2-1-358\0\0${JSON.stringify(payload)}\0`;
  const bare = (command: string) => machine.bash(command, { cwd: undefined, transcript_path: undefined });

  async function ask(request: string, cut = 0) {
    const socket = connect(port, "127.0.0.1").on("error", () => {});
    let answer = "";
    socket.on("data", (text) => (answer += text)).write(`${key}\n`);
    await once(socket, "data");
    socket.write(header + request.slice(0, cut));
    await new Promise(setImmediate);
    await new Promise((resolve) => socket.end(request.slice(cut)).on("close", resolve));
    return answer;
  }

  for (const [request, cut] of fc.sample(fc.tuple(mutatedText([rest(bare("ls"))]), fc.nat(400)), FUZZ))
    expect(await ask(request, cut)).toMatch(/^\w+\n *(answer .*\n|decline\n)?$/);
  expect(await ask(rest(bare("git push -f")))).toContain('"deny"');
  expect(machine.residents()).toMatchObject([{ pid }]);
});

test(
  "a damaged backup is read whole or refused in a sentence, even under a sound checksum",
  UNHURRIED,
  async () => {
    const folder = mkdtempSync(join(tmpdir(), "hookline-fuzz-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const table = { name: "repos", columns: ["id", "key"], chunks: 2, pagesAChunk: 1, partition: null };
    const manifest = {
      createdAt: new Date(0).toISOString(),
      migrations: ["0001_initial"],
      tables: [table],
      sequences: [],
    };

    async function pack(contents: typeof manifest) {
      const file = new PassThrough();
      async function* chunks() {
        for (const rows of ["1\tshop\n", "2\tsite\n"]) yield { table, rows: Buffer.from(rows) };
      }
      return (await Promise.all([buffer(file), writeArchive(contents, chunks(), file)]))[0];
    }

    async function expectReadOrRefused(bytes: Buffer) {
      writeFileSync(join(folder, "backup"), bytes);
      try {
        const { manifest: read, chunks } = await readArchive(join(folder, "backup"));
        let left = read.tables.reduce((sum, each) => sum + each.chunks, 0);
        for await (const _ of chunks) left--;
        expect(left).toBe(0);
      } catch (error) {
        if (!(error instanceof StartError)) throw error;
      }
    }

    const tar = gunzipSync(await pack(manifest)).toString("latin1");
    for (const text of fc.sample(mutatedText([tar]), FUZZ))
      await expectReadOrRefused(gzipSync(Buffer.from(text, "latin1")));
    for (const text of fc.sample(mutatedJson([JSON.stringify(manifest)]), FUZZ))
      await expectReadOrRefused(await pack(JSON.parse(text)));
  },
);
