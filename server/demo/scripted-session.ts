import { type OpenCall, type Payload, type RecordingContext, recordPayload } from "@/core/claude-code";
import { makeEvent } from "@/core/claude-code/make-event";
import type { GateRun, HookEvent, RepoIdentity } from "@/core/events/schema";
import type { Engine, Policy } from "@/core/policy";
import type { Random } from "./random";

export const ROOT = "/home/sample/repo";

export interface Setting {
  repo: RepoIdentity;
  branch: string;
  folder: string;
  model: string;
  rules: { policy: Policy; engine: Engine; hash: string };
}

interface CallScript {
  ms: number;
  /** A failed command's output. */
  error?: string | undefined;
  /** What the person says at a permission prompt, if there is one. */
  answer?: "approve" | "refuse" | undefined;
}

/** Plays Claude Code's side of a session into the recorder's own logic, and collects the events. */
export class ScriptedSession {
  readonly events: HookEvent[] = [];
  private readonly calls = new Map<string, OpenCall | "closed">();
  private readonly common: Pick<Payload, "session_id" | "prompt_id" | "agent_id" | "agent_type">;

  constructor(
    private readonly random: Random,
    private readonly setting: Setting,
    private at: number,
  ) {
    this.common = { session_id: random.hex(32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-") };
  }

  private step(name: string, fields: Partial<Payload> = {}): [Payload, RecordingContext] {
    const { repo, branch, folder, model, rules } = this.setting;
    return [
      { hook_event_name: name, permission_mode: "acceptEdits", model, ...this.common, ...fields },
      {
        at: (this.at += 5),
        launch: String(this.events.length),
        place: { root: ROOT, cwd: folder ? `${ROOT}/${folder}` : ROOT, home: "/home/sample" },
        source: { repo, branch, policyHash: rules.hash, agentVersion: "2.1.358" },
        policy: rules.policy,
        engine: rules.engine,
        listNativeEntries: () => [],
        memory: {
          find: (id) => this.calls.get(id),
          listOpen: () => [...this.calls.values()].filter((call) => call !== "closed"),
        },
      },
    ];
  }

  gate(id: string, gate: GateRun): void {
    this.at += gate.durationMs;
    this.events.push(makeEvent(...this.step("Stop"), { kind: "gate", detail: id, gate }));
  }

  hook(name: string, fields: Partial<Payload> = {}) {
    const recording = recordPayload(...this.step(name, fields));
    const open = recording.started ?? recording.prompted;
    if (open) this.calls.set(open.start.call.id, open);
    for (const { kind, call } of recording.events)
      if (kind === "outcome" && call?.id) this.calls.set(call.id, "closed");
    this.events.push(...recording.events);
    return recording.verdict;
  }

  turn(work: () => void): void {
    this.at += this.random.around(120_000);
    this.common.prompt_id = this.random.hex(32);
    this.hook("UserPromptSubmit");
    work();
    this.hook("Stop");
  }

  subagent(type: string, work: () => void): void {
    const call = { tool_name: "Agent", tool_input: { subagent_type: type }, tool_use_id: this.newCallId() };
    const startedAt = this.at;
    this.hook("PreToolUse", call);
    Object.assign(this.common, { agent_id: this.random.hex(16), agent_type: type });
    this.hook("SubagentStart");
    work();
    this.hook("SubagentStop");
    Object.assign(this.common, { agent_id: undefined, agent_type: undefined });
    this.hook("PostToolUse", { ...call, duration_ms: this.at - startedAt });
  }

  /** Returns whether the call ran. */
  call(tool_name: string, tool_input: object, { ms, error, answer }: CallScript): boolean {
    this.think();
    const call = { tool_name, tool_input, tool_use_id: this.newCallId() };
    const { stage, rewritten } = this.hook("PreToolUse", call) ?? {};
    if (rewritten) call.tool_input = { command: rewritten.command };
    if (stage === "block") return false;
    const decision = stage === "ask" ? this.random.pick(["approve", "approve", "refuse"]) : answer;
    if (decision) {
      this.hook("PermissionRequest", { tool_name, tool_input: call.tool_input });
      this.at += this.random.around(14_000);
    }
    if (decision === "refuse") {
      this.hook("Interrupt", { reason: "permission_denied" });
      return false;
    }
    const duration_ms = this.random.around(ms);
    this.at += duration_ms;
    if (error) this.hook("PostToolUseFailure", { ...call, duration_ms, error: `Exit code 1\n${error}` });
    else this.hook("PostToolUse", { ...call, duration_ms });
    return true;
  }

  /** An edit whose text is not found reaches no hook but the batch. */
  missEdit(tool_input: object): void {
    this.think();
    const tool_response = "<tool_use_error>String to replace not found in file.</tool_use_error>";
    this.hook("PostToolBatch", {
      tool_calls: [{ tool_name: "Edit", tool_input, tool_use_id: this.newCallId(), tool_response }],
    });
  }

  private newCallId(): string {
    return `toolu_${this.random.hex(24)}`;
  }

  /** The model's message before a call. One message often makes several calls. */
  private think(): void {
    const { random, events } = this;
    this.at += random.around(4000);
    const last = events.at(-1);
    if (!last || random.chance(0.4)) return;
    const { session, turn, subagent, agent, agentVersion, repo, folder, branch, model, policyHash } = last;
    const tokens = {
      input: random.around(12),
      output: random.around(450),
      cacheWrite5m: random.around(2600),
      cacheWrite1h: 0,
      cacheRead: 18_000 + events.length * 500,
    };
    events.push({
      id: random.hex(32),
      at: this.at,
      kind: "usage",
      session,
      turn,
      subagent,
      agent,
      agentVersion,
      repo,
      folder,
      branch,
      model,
      policyHash,
      tokens,
    });
  }
}
