import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { HookEvent } from "@/core/events/schema";
import type { FireOptions, HookResult, Machine } from "./machine";

export const POLICY = ".claude/hookline/policy.json";

/** Writes gates and any other fields into the policy, and brings the settings in line. */
export async function setGates(machine: Machine, gates: object[], fields: object = {}) {
  machine.write(POLICY, { ...machine.readJson(POLICY), gates, ...fields });
  await machine.run("init");
}

/** The gate events that this machine has recorded, sent or not. */
export function gateEvents(machine: Machine): HookEvent[] {
  return machine
    .read(`${machine.privateFolder}/recent.jsonl`)
    .split("\n")
    .filter((line) => line.includes('"kind":"gate"'))
    .map((line) => JSON.parse(line));
}

export const resultsOf = (machine: Machine) =>
  gateEvents(machine).map(({ detail, gate }) => `${detail} ${gate!.result}`);

/** What a hook's answer tells the model. */
export const toldBy = ({ answer }: HookResult): string =>
  answer?.reason ??
  answer?.hookSpecificOutput?.permissionDecisionReason ??
  answer?.hookSpecificOutput?.additionalContext ??
  "";

export const isRunning = (commandLine: string) =>
  execFileSync("ps", ["-A", "-o", "args="], { encoding: "utf8" }).split("\n").includes(commandLine);

/** One session's hooks, fired without the client. */
export function sessionOn(machine: Machine, options?: FireOptions) {
  const common = { session_id: randomUUID(), prompt_id: randomUUID() };
  const fire = (name: string, fields: object = {}) =>
    machine.fire(machine.payload(name, { ...common, ...fields }), options);
  const call = () => ({ tool_use_id: `toolu_${randomUUID()}` });
  return {
    fire,
    start: (fields?: object) => fire("SessionStart-startup", { prompt_id: undefined, ...fields }),
    stop: (isAgain = false) => fire("Stop", { stop_hook_active: isAgain }),
    before: (command: string) => fire("PreToolUse-bash", { ...call(), tool_input: { command } }),
    /** The command is only text: the caller makes its edits. */
    async after(command: string, endsIn = ".") {
      const use = { ...call(), tool_input: { command } };
      await fire("PreToolUse-bash", use);
      return fire("PostToolUse-bash", { ...use, cwd: machine.path(endsIn) });
    },
    write(path: string, content: string) {
      machine.write(path, content);
      return fire("PostToolUse-write", { ...call(), tool_input: { file_path: machine.path(path), content } });
    },
    subagentStart: (agent_type: string, agent_id: string) =>
      fire("SubagentStart-general-purpose", { agent_type, agent_id }),
    subagentStop: (agent_type: string, last_assistant_message = "Done.", agent_id: string = randomUUID()) =>
      fire("SubagentStop-general-purpose", { agent_type, agent_id, last_assistant_message }),
  };
}
