import { usageEventId } from "../claude-code/ids";
import { makeEvent } from "../claude-code/make-event";
import { fieldOf } from "../claude-code/payload";
import type { HookEvent } from "../events/schema";
import { isSynthetic, momentOf, type Origin } from "./origin";
import type { Row } from "./row";

type Tokens = NonNullable<HookEvent["tokens"]>;

interface Message {
  event: HookEvent & { tokens: Tokens };
  isWhole: boolean;
  /** Of its first row. */
  offset: number;
}

/** A message's rows lie close together, so only this many messages wait for more. */
const MAX_WAITING = 32;
/** No answer streams for this long without writing a row. */
const MAX_STREAMING_MS = 15 * 60_000;
const MAX_COUNT = 2 ** 31 - 1;

/**
 * Makes one `usage` event for each message of a transcript. A message is a row for each of its blocks, and
 * rows written before it ended have too few output tokens. The server keeps the first event that it gets.
 */
export class UsageReader {
  private readonly waiting = new Map<string, Message>();
  private blank: { key: string; event: HookEvent } | undefined;

  constructor(private readonly origin: Origin) {}

  /** Where reading has to start again to meet every message that has no event yet. */
  get firstWaitingOffset(): number | undefined {
    return this.waiting.values().next().value?.offset;
  }

  read(row: Row, offset: number): HookEvent[] {
    const { id, usage, stop_reason } = row.message;
    if (row.type !== "assistant" || !id || !usage || isSynthetic(row)) return [];
    const tokens = readTokens(usage);
    const message = this.waiting.get(id) ?? {
      event: { ...this.blankFor(row), id: usageEventId(id), at: row.timestamp, tokens },
      isWhole: false,
      offset,
    };
    if (tokens.output >= message.event.tokens.output) message.event.tokens = tokens;
    message.isWhole ||= stop_reason !== undefined;
    this.waiting.set(id, message);
    return this.take(this.waiting.size - MAX_WAITING);
  }

  /** At the end of the file. The last message is held back if it may still be growing, having begun after `stoppedAt`. */
  finish(now: number, stoppedAt = now - MAX_STREAMING_MS): HookEvent[] {
    const last = [...this.waiting.values()].at(-1);
    const isGrowing = last && !last.isWhole && last.event.at > stoppedAt;
    return this.take(this.waiting.size - (isGrowing ? 1 : 0));
  }

  /** Messages in a row differ only in id, time and tokens, so the rest is made and redacted once. */
  private blankFor(row: Row): HookEvent {
    const key = [row.sessionId, row.agentId, row.cwd, row.gitBranch, row.version, row.message.model].join(
      "\0",
    );
    if (this.blank?.key !== key) {
      const { payload, context } = momentOf(row, this.origin);
      this.blank = {
        key,
        event: makeEvent({ ...payload, hook_event_name: "Stop" }, context, {
          kind: "usage",
          tokens: undefined,
        }),
      };
    }
    return this.blank.event;
  }

  private take(count: number): HookEvent[] {
    const events: HookEvent[] = [];
    for (const [id, { event }] of this.waiting) {
      if (events.length >= count) break;
      this.waiting.delete(id);
      events.push(event);
    }
    return events;
  }
}

function readTokens(usage: unknown): Tokens {
  const split = fieldOf(usage, "cache_creation");
  const hour = countOf(split, "ephemeral_1h_input_tokens");
  const written =
    countOf(usage, "cache_creation_input_tokens") ||
    Math.min(hour + countOf(split, "ephemeral_5m_input_tokens"), MAX_COUNT);
  const cacheWrite1h = Math.min(hour, written);
  return {
    input: countOf(usage, "input_tokens"),
    output: countOf(usage, "output_tokens"),
    cacheWrite5m: written - cacheWrite1h,
    cacheWrite1h,
    cacheRead: countOf(usage, "cache_read_input_tokens"),
  };
}

function countOf(holder: unknown, key: string): number {
  const value = fieldOf(holder, key);
  return typeof value === "number" && value > 0 ? Math.min(Math.round(value), MAX_COUNT) : 0;
}
