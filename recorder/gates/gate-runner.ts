import { join } from "node:path";
import * as v from "valibot";
import { digest, type Payload, type RecordingContext } from "@/core/claude-code";
import { makeEvent } from "@/core/claude-code/make-event";
import { compileScope, excerptForModel, listScope, readRun, type Report, type Words } from "@/core/gates";
import { type Gate, GATE_LIMITS, timeoutSecondsOf } from "@/core/policy";
import { HOOK_COMMAND } from "@/core/settings";
import { makeContext } from "../hook/make-context";
import type { Hook } from "../hook/read-hook";
import { SessionState } from "../hook/session-state";
import { readJson, statOf } from "../machine/files";
import { ownCommand } from "../machine/own-command";
import { installPaths } from "../project/install-paths";
import type { Project } from "../project/project";
import { spoolEvents } from "../spool/spool-events";
import { GateMemory } from "./gate-memory";
import { runCommand } from "./run-command";

/** Of the hook's timeout, for ending a command and answering. */
const RESERVE_MS = 3000;

const groupsSchema = v.array(
  v.object({
    hooks: v.array(v.object({ command: v.optional(v.string()), timeout: v.optional(v.number()) })),
  }),
);

interface RunOptions {
  /** An edit gate's file. */
  path?: string;
  /** What earlier files of the same call took of its timeout. */
  spentMs?: number;
  env?: Record<string, string>;
}

/** Runs the gates of one hook, records them, and collects what is to be said. */
export class GateRunner {
  readonly words: Words = { holds: [], context: [], notices: [] };
  readonly payload: Payload;
  readonly project: Project;
  readonly memory: GateMemory;
  readonly session: SessionState;
  context: RecordingContext;
  /** By `performance.now()`, which starts with this process. */
  private readonly endsAt: number;
  private recorded = 0;

  constructor(private readonly hook: Hook) {
    ({ payload: this.payload, project: this.project } = hook);
    this.memory = new GateMemory(this.payload.session_id);
    this.session = new SessionState(this.payload.session_id);
    this.context = makeContext(hook, this.session, []);
    this.endsAt = readHookTimeoutSeconds(hook) * 1000 - RESERVE_MS;
  }

  get root(): string {
    return this.context.place.root;
  }

  /** The gates that follow run in this worktree of the repository. */
  enter(root: string): void {
    this.context = makeContext({ ...this.hook, payload: { ...this.payload, cwd: root } }, this.session, []);
  }

  async run(
    gate: Gate,
    { path, spentMs = 0, env: added }: RunOptions = {},
  ): Promise<Report & { output: string }> {
    const place = { ...this.context.place, cwd: join(this.root, gate.cwd ?? "") };
    const wantedMs = timeoutSecondsOf(gate) * 1000 - spentMs;
    const timeoutMs = Math.max(0, Math.min(wantedMs, this.endsAt - performance.now()));
    const {
      HOOKLINE_DSN: _dsn,
      HOOKLINE_LAUNCH: _launch,
      HOOKLINE_SCOPE: _scope,
      ...inherited
    } = process.env;
    const env = { ...inherited, ...added, HOOKLINE_GATE: gate.id, FILE: path && join(this.root, path) };
    const execution = statOf(place.cwd)?.isDirectory()
      ? await runCommand(gate.run ?? "", { cwd: place.cwd, env, timeoutMs })
      : { exitCode: 127, output: `There is no folder ${gate.cwd}.`, durationMs: 0 };
    const run = readRun(gate, execution, place, this.project.policy, path);
    if (run.result === "timeout" && timeoutMs < wantedMs && run.stage !== "log") this.adviseInit();
    const detail = run.result === "passed" ? "" : excerptForModel(execution.output, place);
    return { gate, run, detail, output: execution.output };
  }

  record({ gate, run }: Pick<Report, "gate" | "run">): void {
    const { payload, context } = this;
    const id = digest(payload.session_id, "gate", context.launch, String(this.recorded++));
    spoolEvents(this.project, [
      makeEvent(payload, context, { id, at: Date.now(), kind: "gate", detail: gate.id, gate: run }),
    ]);
  }

  /** Whether anyone is told of a run. A tool that is missing stays so, and is mentioned once a session. */
  isWorthTelling({ gate, run }: Report): boolean {
    if (run.result === "passed" || run.stage === "log") return false;
    const isUnchecked = gate.on === "commit" || gate.on === "push";
    return run.result !== "missing" || isUnchecked || this.session.isFirstMention(`missing ${gate.id}`);
  }

  adviseInit(): void {
    const command = ownCommand(installPaths(this.project.root).bundle);
    const advice = `Hookline: Claude Code's settings are behind the policy's gates, so gates may be cut short or left out. Run: ${command} init`;
    if (this.session.isFirstMention(advice)) this.words.notices.push(advice);
  }
}

/** Where git could not say what changed, anything may have. */
export function isAffected(gate: Gate, listChanged: () => (string[] | undefined)[]): boolean {
  return (
    listScope(gate).length === 0 || listChanged().some((paths) => paths?.some(compileScope(gate)) ?? true)
  );
}

/** After a hand edit the settings may allow less than the policy does, and a hook that is killed says nothing. */
function readHookTimeoutSeconds({ project, payload, env }: Hook): number {
  const files = env.HOOKLINE_SCOPE === "personal" ? [] : ["settings.json", "settings.local.json"];
  const schema = v.object({ hooks: v.object({ [payload.hook_event_name]: groupsSchema }) });
  const timeouts = files
    .flatMap(
      (name) => readJson(join(project.root, ".claude", name), schema)?.hooks[payload.hook_event_name] ?? [],
    )
    .flatMap(({ hooks }) => hooks)
    .flatMap(({ command, timeout }) => (command === HOOK_COMMAND && timeout) || []);
  return Math.min(GATE_LIMITS.timeoutSeconds + 10, ...timeouts);
}
