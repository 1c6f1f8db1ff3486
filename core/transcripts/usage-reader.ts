import { usageEventId } from "../claude-code/ids";
import { makeEvent } from "../claude-code/make-event";
import { fieldOf } from "../claude-code/payload";
import type { HookEvent } from "../events/schema";
import { isSynthetic, type Moment, momentOf, type Origin } from "./origin";
import type { Row } from "./row";

type Tokens = NonNullable<HookEvent["tokens"]>;

interface Message extends Moment {
  id: string;
  tokens: Tokens;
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
      ...momentOf(row, this.origin),
      id,
      tokens,
      isWhole: false,
      offset,
    };
    if (tokens.output >= message.tokens.output) message.tokens = tokens;
    message.isWhole ||= stop_reason !== undefined;
    this.waiting.set(id, message);
    return this.take(this.waiting.size - MAX_WAITING);
  }

  /** At the end of the file. The last message is held back if it may still be growing, having begun after `stoppedAt`. */
  finish(now: number, stoppedAt = now - MAX_STREAMING_MS): HookEvent[] {
    const last = [...this.waiting.values()].at(-1);
    const isGrowing = last && !last.isWhole && last.context.at > stoppedAt;
    return this.take(this.waiting.size - (isGrowing ? 1 : 0));
  }

  private take(count: number): HookEvent[] {
    const events: HookEvent[] = [];
    for (const { id, payload, context, tokens } of this.waiting.values()) {
      if (events.length >= count) break;
      this.waiting.delete(id);
      const fields = { kind: "usage", id: usageEventId(id), tokens } as const;
      events.push(makeEvent({ ...payload, hook_event_name: "Stop" }, context, fields));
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
