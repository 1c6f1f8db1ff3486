/** A made-up agent's hook inputs, which between them reach every measure. Every command is only ever text. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Random } from "@/server/demo/random";
import { nameOf } from "./ledger";

export interface Step {
  payload: object;
  /** The events that it has to leave. */
  names: string[];
}

export const RULES = [
  { id: "git-force-push", stage: "block" },
  { id: "git-discard", stage: "log" },
  { id: "use-pnpm", stage: "warn", command: "npm install *" },
];

export const GATES = ["true", "false", "no-such-program"].map((run) => ({
  id: run,
  on: "commit",
  stage: "log",
  run,
}));

const TURNS_A_SESSION = 10;
const CALLS_A_TURN = 4;
const NOT_FOUND = "<tool_use_error>String to replace not found in file.</tool_use_error>";

/** It never ends. `maxBatch` is the most calls in one `PostToolBatch`. */
export function* playAgent(
  random: Random,
  repo: string,
  home: string,
  maxBatch: number,
): Generator<Step, never> {
  for (let count = 0; ; count++) yield* new Session(random, repo, home, maxBatch).play(count % 4 === 0);
}

class Session {
  private readonly id: string;
  private readonly cwd: string;
  private readonly transcript: string;
  private turn: string | undefined;

  constructor(
    private readonly random: Random,
    private readonly repo: string,
    home: string,
    private readonly maxBatch: number,
  ) {
    this.id = this.uuid();
    this.cwd = random.chance(0.3) ? join(repo, "web") : repo;
    this.transcript = join(home, `${this.id}.jsonl`);
  }

  *play(commits: boolean): Generator<Step> {
    const { random } = this;
    const calls = [
      () => this.call("Edit", { file_path: this.file() }),
      () => this.bash("npm test", `Exit code 1\nError: no total\n    at ${this.file()}:2:7`),
      () => this.bash(`npm install left-pad@${random.between(1, 999)}`),
      () => this.blocked(),
      () => this.prompted(),
      () => this.bash("git reset --hard"),
      () => this.bash("npm test"),
      () => this.call("Read", { file_path: this.file() }),
      () => this.bash(`cd src && grep -rn ${random.hex(6)} . | head; make build`),
    ];
    yield this.step("SessionStart", "session-start", { source: "startup" });
    for (let turn = 0; turn < TURNS_A_SESSION; turn++) {
      this.turn = this.uuid();
      yield this.step("UserPromptSubmit", "prompt", { prompt: "Go on." });
      if (commits && turn === 0) yield* this.bash("git commit -m 'Add a total'");
      for (let call = 0; call < CALLS_A_TURN; call++)
        yield* calls[(turn * CALLS_A_TURN + call) % calls.length]?.() ?? [];
      yield this.batch();
      this.writeUsage();
      yield this.step("Stop", "stop", {});
    }
    this.turn = undefined;
    yield this.step("SessionEnd", "session-end", { reason: "other" });
  }

  private bash(command: string, error?: string) {
    return this.call("Bash", { command }, error);
  }

  private *call(tool: string, input: object, error?: string): Generator<Step> {
    const use = this.use(tool, input);
    yield this.step("PreToolUse", "call", use);
    const ended = { ...use, error, tool_response: {}, duration_ms: this.random.around(300) };
    yield this.step(error ? "PostToolUseFailure" : "PostToolUse", "outcome", ended);
  }

  private *blocked(): Generator<Step> {
    const use = this.use("Bash", { command: "git push --force origin main" });
    const { payload, names } = this.step("PreToolUse", "call", use);
    yield { payload, names: [...names, this.name("outcome", use.tool_use_id)] };
  }

  private *prompted(): Generator<Step> {
    const command = `git log -n ${this.random.between(1, 1e6)}`;
    const fields = { tool_name: "Bash", tool_input: { command } };
    const { payload } = this.step("PermissionRequest", "permission-request", fields);
    yield { payload, names: [this.name("permission-request", undefined, command)] };
  }

  /** Calls that no other hook reports, so that one append holds many lines. */
  private batch(): Step {
    const tool_calls = Array.from({ length: this.random.between(2, this.maxBatch) }, () => {
      if (this.random.chance(0.5))
        return { ...this.use("Edit", { file_path: this.file() }), tool_response: NOT_FOUND };
      const command = `make task-${this.random.between(1, 300)}`;
      const tool_response = `Permission to use Bash with command ${command} has been denied.`;
      return { ...this.use("Bash", { command }), tool_response };
    });
    const { payload } = this.step("PostToolBatch", "outcome", { tool_calls });
    return { payload, names: tool_calls.map((use) => this.name("outcome", use.tool_use_id)) };
  }

  private writeUsage(): void {
    const { random, id: sessionId, cwd } = this;
    const usage = { input_tokens: random.between(1, 5000), output_tokens: random.between(1, 900) };
    const message = { id: `msg_${random.hex(24)}`, model: "claude-opus-5-6", stop_reason: "end_turn", usage };
    const row = { type: "assistant", uuid: this.uuid(), timestamp: new Date(), sessionId, cwd };
    appendFileSync(this.transcript, `${JSON.stringify({ ...row, message: { ...message, content: [] } })}\n`);
  }

  private step(
    event: string,
    kind: string,
    fields: Record<string, unknown> & { tool_use_id?: string },
  ): Step {
    const { id: session_id, turn: prompt_id, transcript: transcript_path, cwd } = this;
    return {
      payload: { session_id, transcript_path, cwd, prompt_id, hook_event_name: event, ...fields },
      names: [this.name(kind, fields.tool_use_id)],
    };
  }

  private name(kind: string, id?: string, target?: string): string {
    return nameOf({ kind, session: this.id, turn: this.turn, call: { id, target } });
  }

  private use(tool: string, input: object) {
    return { tool_name: tool, tool_input: input, tool_use_id: `toolu_${this.random.hex(24)}` };
  }

  private file(): string {
    return join(this.repo, `src/part-${this.random.between(1, 200)}.ts`);
  }

  private uuid(): string {
    return this.random.hex(32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  }
}
