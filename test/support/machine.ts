import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect } from "vitest";
import type { HookEvent } from "@/core/events/schema";

export const RECORDER = join(import.meta.dirname, "../../dist/hookline.mjs");
export const FIXTURES = join(import.meta.dirname, "../fixtures");

type Env = Record<string, string | undefined>;

export interface Result {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface HookResult extends Result {
  /** What the hook printed, parsed. Undefined where it printed nothing. */
  answer: any;
}

export interface MachineOptions {
  /** The repository's folder name. */
  name?: string;
  /** The URL of `origin`, which is never contacted. With `null` there is no remote. */
  remote?: string | null;
  /** Clone this local repository instead of making one. */
  cloneOf?: string;
  env?: Env;
}

export interface RunOptions {
  cwd?: string;
  env?: Env;
}

export interface FireOptions extends RunOptions {
  /** The folder that Claude Code was launched in. A subfolder loads only the person's own settings. */
  launchedIn?: string;
}

/** A teammate's computer: a temporary home and git repository, and an environment built from nothing. */
export class Machine {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "hookline-")));
  readonly home = join(this.folder, "home");
  readonly privateFolder = join(
    this.home,
    process.platform === "darwin" ? "Library/Application Support/hookline" : ".local/state/hookline",
  );
  readonly repo: string;
  readonly env: Env;

  constructor({
    name = "shop",
    remote = "https://example.com/acme/shop.git",
    cloneOf,
    env,
  }: MachineOptions = {}) {
    this.repo = join(this.home, name);
    this.env = { PATH: `${dirname(process.execPath)}:${process.env.PATH}`, HOME: this.home, ...env };
    mkdirSync(this.repo, { recursive: true });
    writeFileSync(
      join(this.home, ".gitconfig"),
      "[user]\nname = Ann\nemail = ann@example.com\n[init]\ndefaultBranch = main\n",
    );
    if (cloneOf) this.git("clone", "-q", cloneOf, ".");
    else {
      this.git("init", "-q");
      this.git("commit", "-q", "--allow-empty", "-m", `Start in ${this.folder}`);
      if (remote) this.git("remote", "add", "origin", remote);
    }
  }

  /** Paths are from the repository's root, unless they are absolute. */
  path(path: string) {
    return resolve(this.repo, path);
  }

  has(path: string) {
    return existsSync(this.path(path));
  }

  read(path: string) {
    return readFileSync(this.path(path), "utf8");
  }

  readJson(path: string) {
    return JSON.parse(this.read(path));
  }

  write(path: string, content: string | object) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }

  /** Replaces the policy's rules, and leaves the settings as they are. */
  setRules(rules: object[]) {
    this.write(".claude/hookline/policy.json", { ...this.readJson(".claude/hookline/policy.json"), rules });
  }

  git(...args: string[]) {
    return execFileSync("git", args, { cwd: this.repo, env: this.env as NodeJS.ProcessEnv, stdio: "pipe" })
      .toString()
      .trim();
  }

  /** Starts a program in the repository. `output` grows as it prints, and `done` settles when it ends. */
  start(program: string, args: string[], { cwd = ".", env }: RunOptions = {}) {
    const child = spawn(program, args, {
      cwd: this.path(cwd),
      env: { ...this.env, ...env } as NodeJS.ProcessEnv,
    });
    const output = { stdout: "", stderr: "" };
    child.stdin.on("error", () => {});
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    const done: Promise<Result> = once(child, "close").then(([code]) => ({ code, ...output }));
    return { child, output, done };
  }

  /** Starts a command of the recorder, for one that waits, such as `login` or `tail`. */
  startCli(args: string[], options?: RunOptions & { recorder?: string }) {
    const started = this.start(
      process.execPath,
      [this.path(options?.recorder ?? RECORDER), ...args],
      options,
    );
    started.child.stdin.end();
    return started;
  }

  /** Runs a command of the recorder, with no terminal. */
  cli(args: string[], options?: RunOptions & { recorder?: string }) {
    return this.startCli(args, options).done;
  }

  /** Runs a command that has to succeed, and gives what it printed. */
  async run(...args: string[]) {
    const { code, stdout, stderr } = await this.cli(args);
    if (code !== 0) throw new Error(`hookline ${args[0]} exited ${code}: ${stdout}${stderr}`);
    return stdout;
  }

  /** Installs, and logs in with a token. */
  async connect({ url, token }: { url: string; token: string }, ...initArgs: string[]) {
    await this.run("init", "--server", url, ...initArgs);
    await this.run("login", "--token", token);
  }

  /** The commands that Claude Code would run for an event. It runs one that several files share once. */
  hookCommands(event: string, launchedIn = ".") {
    const files = [
      join(this.path(launchedIn), ".claude/settings.json"),
      ".claude/settings.local.json",
      join(this.home, ".claude/settings.json"),
    ];
    const commands = files
      .filter((file) => this.has(file))
      .map((file) => this.readJson(file).hooks ?? {})
      // An event that we do not subscribe to is given to the same command, as if someone had added it.
      .flatMap((hooks) => hooks[event] ?? hooks.PreToolUse ?? [])
      .flatMap((group) => group.hooks.map((handler) => (handler.command ?? "") as string));
    return [...new Set(commands)].filter((command) => command.includes("hookline"));
  }

  /** Starts one hook command as Claude Code does, and leaves its input open. */
  startHook(command: string, { launchedIn = ".", cwd = launchedIn, env }: FireOptions = {}) {
    const agent = { CLAUDE_PROJECT_DIR: this.path(launchedIn), AI_AGENT: "claude-code_2-1-358_harness" };
    return this.start("/bin/sh", ["-c", command], { cwd, env: { ...agent, ...env } });
  }

  /** Gives a payload, or raw text, to every installed hook at once. Their output is joined. */
  async fire(payload: any, options: FireOptions = {}): Promise<HookResult> {
    const input = typeof payload === "string" ? payload : `${JSON.stringify(payload)}\n`;
    const results = await Promise.all(
      this.hookCommands(payload.hook_event_name ?? "PreToolUse", options.launchedIn).map((command) => {
        const { child, done } = this.startHook(command, options);
        child.stdin.end(input);
        return done;
      }),
    );
    const stdout = results.map((result) => result.stdout).join("");
    return {
      code: (results.find(({ code }) => code !== 0) ?? { code: 0 }).code,
      stdout,
      stderr: results.map((result) => result.stderr).join(""),
      answer: stdout ? JSON.parse(stdout.split("\n")[0]!) : undefined,
    };
  }

  /** Moves a fixture's text from /home/dev/shop to this machine. */
  relocate(text: string) {
    return text.replace(/\/home\/dev(\/shop)?/g, (_, shop) => (shop ? this.repo : this.home));
  }

  /** A payload from test/fixtures/payloads, by its name without `.json`. */
  payload(name: string, fields: object = {}) {
    const text = readFileSync(join(FIXTURES, "payloads", `${name}.json`), "utf8");
    return { ...JSON.parse(this.relocate(text)), ...fields };
  }

  /** The PreToolUse payload of a new Bash call. The command is only ever text. */
  bash(command: string, fields: object = {}) {
    const tool_use_id = `toolu_${randomBytes(12).toString("hex")}`;
    return this.payload("PreToolUse-bash", { tool_input: { command }, tool_use_id, ...fields });
  }

  /** Fires every payload of a run in test/fixtures/runs, in order. */
  async replay(name: string, options?: FireOptions) {
    const lines = readFileSync(join(FIXTURES, "runs", `${name}.jsonl`), "utf8")
      .trim()
      .split("\n");
    const results: HookResult[] = [];
    for (const line of lines) results.push(await this.fire(JSON.parse(this.relocate(line)), options));
    return results;
  }

  /** Every file at or below a path in the private folder. */
  privateFiles(path = ".") {
    const folder = join(this.privateFolder, path);
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
    return names
      .sort()
      .map((name) => join(folder, name))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  }

  /** The events that wait to be sent. */
  spooled(): HookEvent[] {
    return this.privateFiles("spool")
      .filter((file) => file.endsWith(".jsonl"))
      .flatMap((file) => this.read(file).split("\n").filter(Boolean))
      .map((line) => JSON.parse(line));
  }

  /** The resident processes that have announced themselves. */
  residents() {
    return this.privateFiles("resident")
      .filter((file) => /\/[0-9a-f]+$/.test(file))
      .map((file) => {
        const [pid, port] = this.read(file).split(" ").map(Number);
        return { file, pid: pid!, port: port! };
      });
  }

  /** Waits for the resident process that a hook has started. */
  async resident() {
    await expect.poll(() => this.residents().length, { timeout: 20_000, interval: 10 }).toBeGreaterThan(0);
    return this.residents()[0]!;
  }

  /** Stops the resident process and deletes everything. */
  async dispose() {
    await this.cli(["stop"], { cwd: this.folder });
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
