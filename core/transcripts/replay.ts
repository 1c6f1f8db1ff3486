import { type Payload, recordPayload } from "../claude-code";
import { sharedStepId } from "../claude-code/ids";
import type { HookEvent } from "../events/schema";
import { type Moment, momentOf, type Origin } from "./origin";
import { replayCall, replayStart, textOf } from "./replay-call";
import { isCopiedPrompt, type Row } from "./row";
import { UsageReader } from "./usage-reader";

/** Calls wait for their results with their whole input. Past this, the oldest is taken to have none. */
const MAX_WAITING_BYTES = 16 * 1024 * 1024;

/** Rows of the person's own `/compact` or `!ls`, which start no turn. */
const LOCAL_COMMAND = /^<(?:command-name|local-command-|bash-)/;

/** Turns the rows of one transcript, in order, into the events that its hooks would have made. */
export class Replay {
  private readonly origin: Origin;
  private readonly usage: UsageReader;
  private readonly waiting = new Map<string, Moment & { bytes: number }>();
  private waitingBytes = 0;
  private turn: Pick<Payload, "prompt_id" | "permission_mode"> = {};
  private hasStarted = false;

  constructor(origin: Origin) {
    this.origin = { ...origin, source: { ...origin.source, isImported: true } };
    this.usage = new UsageReader(this.origin);
  }

  /** A step may be given more than once, with the same id. */
  read(row: Row, bytes: number): HookEvent[] {
    const events = row.type === "user" ? this.readUser(row) : this.readAssistant(row, bytes);
    return events.concat(this.usage.read(row, 0));
  }

  finish(now: number): HookEvent[] {
    const unanswered = [...this.waiting.keys()].flatMap((id) => this.giveUp(id));
    return unanswered.concat(this.usage.finish(now));
  }

  private readUser(row: Row): HookEvent[] {
    const { content } = row.message;
    const results = content.filter(({ type }) => type === "tool_result");
    if (results.length > 0) {
      // A row has one `toolUseResult`, so it cannot be told which of several results that belongs to.
      const source = results.length > 1 ? { ...row, toolUseResult: undefined } : row;
      return results.flatMap((result) => {
        const call = this.take(result.tool_use_id ?? "");
        return call ? replayCall(call, result, source) : [];
      });
    }
    const prompt = textOf(content);
    if (prompt.startsWith("[Request interrupted by user"))
      return row.isSidechain ? [] : this.step("Interrupt", row);
    if (!row.turnPromptId && (row.isMeta || row.isCompactSummary || LOCAL_COMMAND.test(prompt))) return [];

    // A fork starts with its first prompt of its own.
    const isStart = !this.hasStarted && !row.isSidechain && !isCopiedPrompt(row);
    this.hasStarted ||= isStart;
    const justBefore = { ...row, timestamp: Math.max(row.timestamp - 1, 0) };
    const start = isStart ? this.step("SessionStart", justBefore, { prompt_id: undefined }) : [];
    this.turn = {
      prompt_id: row.turnPromptId ?? row.promptId,
      permission_mode: row.permissionMode ?? this.turn.permission_mode,
    };
    return [...start, ...this.step(row.isSidechain ? "SubagentStart" : "UserPromptSubmit", row, { prompt })];
  }

  private readAssistant(row: Row, bytes: number): HookEvent[] {
    const events: HookEvent[] = [];
    for (const id of this.waiting.keys()) {
      if (this.waitingBytes <= MAX_WAITING_BYTES) break;
      events.push(...this.giveUp(id));
    }
    const uses = row.message.content.filter(({ type }) => type === "tool_use");
    for (const { id, name, input } of uses) {
      if (!id || this.waiting.has(id)) continue;
      const { payload, context } = momentOf(row, this.origin);
      const use = { tool_use_id: id, tool_name: name, tool_input: input, ...payload, ...this.turn };
      const share = Math.ceil(bytes / uses.length);
      this.waiting.set(id, { payload: use, context, bytes: share });
      this.waitingBytes += share;
    }
    if (row.isApiErrorMessage && !row.isSidechain) events.push(...this.step("StopFailure", row));
    else if (row.message.stop_reason === "end_turn")
      events.push(...this.step(row.isSidechain ? "SubagentStop" : "Stop", row));
    return events;
  }

  /** Nothing, where the hook could not derive the same id: a step is better left out than counted twice. */
  private step(hook_event_name: string, row: Row, fields?: Partial<Payload>): HookEvent[] {
    const { payload, context } = momentOf(row, this.origin);
    const { events } = recordPayload({ hook_event_name, ...payload, ...this.turn, ...fields }, context);
    return events.flatMap((event) => {
      const id = sharedStepId(event);
      return id ? [{ ...event, id }] : [];
    });
  }

  private take(toolUseId: string): Moment | undefined {
    const call = this.waiting.get(toolUseId);
    this.waiting.delete(toolUseId);
    this.waitingBytes -= call?.bytes ?? 0;
    return call;
  }

  private giveUp(toolUseId: string): HookEvent[] {
    const call = this.take(toolUseId);
    const started = call && replayStart(call);
    return started ? [started.start] : [];
  }
}
