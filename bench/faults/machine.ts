import { execFile, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { attempt } from "@/recorder/errors";
import { listFolder, readText, statOf } from "@/recorder/machine/files";
import type { Random } from "@/server/demo/random";
import { type Ledger, nameOf } from "./ledger";
import { GATES, playAgent, RULES } from "./play-agent";
import { until } from "./processes";

/**
 * Runs the installed command for each line of input, as Claude Code does, in a process group of its own. It prints
 * the group's id and then the exit code. Forking this shell costs much less than forking the suite would.
 */
const RUN_HOOKS = `set -m
while IFS= read -r payload; do
  /bin/sh -c "$0" <<<"$payload" >/dev/null & echo $!
  wait $!; echo $?
done`;

export interface Trouble {
  /** Called as soon as the hook's processes exist. */
  during?(this: void, group: number): Promise<void>;
  isDiskFull?: boolean;
}

/** A teammate's computer: a home, a repository, a small disk for the private folder, and an agent at work. */
export class Machine {
  readonly repo: string;
  readonly privateFolder: string;
  readonly bundle: string;
  readonly env: NodeJS.ProcessEnv;
  hooks = 0;
  /** The events of hooks that ran on a full disk. */
  readonly atRisk: string[] = [];
  private readonly agent: ReturnType<typeof playAgent>;
  private shell: { write(line: string): void; read(): Promise<number> } | undefined;
  private readonly interruptions: (() => Promise<void>)[] = [];

  constructor(
    home: string,
    random: Random,
    maxBatch: number,
    private readonly ledger: Ledger,
    /** The first is in use, and the rest are for logging in again. */
    readonly tokens: { id: number; text: string }[],
  ) {
    this.repo = join(home, "shop");
    this.privateFolder = join(home, ".local/state/hookline");
    this.bundle = join(this.repo, ".claude/hookline/hookline.mjs");
    const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
    this.env = { NODE_ENV: "production", PATH, HOME: home, CLAUDE_PROJECT_DIR: this.repo };
    this.agent = playAgent(random, this.repo, home, maxBatch);
  }

  get token(): string {
    return this.tokens[0]?.text ?? "";
  }

  async install(server: string, remote: string, branch: string): Promise<void> {
    for (const folder of [join(this.repo, "web"), this.privateFolder]) mkdirSync(folder, { recursive: true });
    await this.run("mount", "-t", "tmpfs", "-o", "size=32m,mode=0700", "tmpfs", this.privateFolder);
    await this.run("git", "init", "-q", "-b", branch);
    await this.run("git", "remote", "add", "origin", remote);
    await this.run("node", resolve("dist/hookline.mjs"), "init", "--server", server);
    const policyPath = join(this.repo, ".claude/hookline/policy.json");
    const policy = JSON.parse(readFileSync(policyPath, "utf8"));
    writeFileSync(policyPath, JSON.stringify({ ...policy, rules: RULES, gates: GATES }));
    await this.logIn();

    const { hooks } = JSON.parse(readFileSync(join(this.repo, ".claude/settings.json"), "utf8"));
    const args = ["-c", RUN_HOOKS, hooks.PreToolUse[0].hooks[0].command];
    const { stdin, stdout } = spawn("bash", args, {
      cwd: this.repo,
      env: this.env,
      stdio: ["pipe", "pipe", "ignore"],
      detached: true,
    });
    const lines = createInterface(stdout)[Symbol.asyncIterator]();
    this.shell = { write: (line) => stdin.write(line), read: async () => Number((await lines.next()).value) };
  }

  async logIn(): Promise<void> {
    let cause: unknown;
    const tryOnce = () =>
      this.hookline("login", "--token", this.token).catch((error) => void (cause = error));
    await until("a login is accepted", tryOnce, 500).catch(() => {
      throw new Error("No login was accepted.", { cause });
    });
  }

  hookline(...args: string[]) {
    return this.run("node", this.bundle, ...args);
  }

  /** The next hook, or whatever has asked to come first. */
  async step(): Promise<void> {
    await (this.interruptions.shift()?.() ?? this.fire());
  }

  /** Runs `action` between two hooks. The agent waits, so `action` fires any hooks that it needs. */
  interrupt(action: () => Promise<unknown>): Promise<unknown> {
    return new Promise((settle, fail) => this.interruptions.push(() => action().then(settle, fail)));
  }

  /** Runs the agent's next hook. Says whether it was killed, and whether all of its events were appended. */
  async fire({ during, isDiskFull }: Trouble = {}): Promise<{ wasKilled: boolean; isWhole: boolean }> {
    if (!this.shell) throw new Error("Install the recorder first.");
    const { payload, names } = this.agent.next().value;
    this.ledger.noteFired(names);
    this.shell.write(`${JSON.stringify(payload)}\n`);
    const group = await this.shell.read();
    await during?.(group);
    const code = await this.shell.read();
    const wasKilled = code === 128 + 9 && during !== undefined;
    if (code !== 0 && !wasKilled) throw new Error(`A hook exited ${code}.`);
    this.hooks++;
    if (isDiskFull) this.atRisk.push(...names);
    this.ledger.noteAppended(wasKilled || isDiskFull ? this.readSpool() : names);
    return { wasKilled, isWhole: names.every((name) => this.ledger.appended.has(name)) };
  }

  get addressFile(): string {
    const build = readFileSync(this.bundle, "latin1").split("\n", 2)[1]?.split(" ")[3];
    return join(this.privateFolder, "resident", build ?? "");
  }

  /** The resident process, if it is running. */
  findResident(): number | undefined {
    const pid = parseInt(readText(this.addressFile) ?? "");
    return attempt(() => readText(`/proc/${pid}/cmdline`))?.includes(this.bundle) ? pid : undefined;
  }

  /** Works on until a hook has started one. */
  async needResident(): Promise<number> {
    return until("a resident process runs", async () => {
      if (!this.findResident()) await this.fire();
      return this.findResident();
    });
  }

  listSegments(): string[] {
    const spool = join(this.privateFolder, "spool");
    return listFolder(spool).flatMap((queue) =>
      listFolder(join(spool, queue)).flatMap((name) =>
        name.endsWith(".jsonl") ? join(spool, queue, name) : [],
      ),
    );
  }

  /** What `doctor` and the dashboard would show. */
  countOf(loss: "dropped" | "torn" | "rejected" | "failed" | "unreadable"): number {
    return statOf(join(this.privateFolder, "counts", loss))?.size ?? 0;
  }

  private readSpool(): string[] {
    return this.listSegments()
      .flatMap((path) => (readText(path) ?? "").split("\n"))
      .flatMap((line) => attempt(() => nameOf(JSON.parse(line))) ?? []);
  }

  private run(program: string, ...args: string[]) {
    return promisify(execFile)(program, args, { cwd: this.repo, env: this.env });
  }
}
