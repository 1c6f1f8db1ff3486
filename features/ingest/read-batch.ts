import * as v from "valibot";
import { eventSchema, type HookEvent } from "@/core/events/schema";
import { type Acknowledgement, BATCH_LIMITS } from "@/core/protocol";
import { describeIssue } from "@/server/http";
import type { ReceivedEvent } from "./event-row";
import { forEachInTurns } from "./in-turns";

export const batchSchema = v.object({
  batch: v.optional(v.pipe(v.string(), v.maxLength(100))),
  machine: v.optional(v.unknown()),
  events: v.pipe(
    v.array(v.unknown()),
    v.maxLength(BATCH_LIMITS.events, `A batch holds at most ${BATCH_LIMITS.events} events`),
  ),
});

const EARLIEST_MS = Date.UTC(2024, 0);
const MAX_CLOCK_LEAD_MS = 3600_000;

/** The keys of the repositories that a batch names. */
export function listRepoKeys(inputs: unknown[]): string[] {
  const keys = new Set(inputs.map((input) => (input as { repo?: { key?: unknown } } | null)?.repo?.key));
  return [...keys].filter((key) => v.is(eventSchema.entries.repo.entries.key, key));
}

/** Splits a batch into its valid events, each once and redacted, and the reasons for the rest. */
export async function readBatch(inputs: unknown[], nowMs: number, redact: (event: HookEvent) => HookEvent) {
  const events = new Map<string, ReceivedEvent>();
  const rejections: Acknowledgement["rejections"] = [];
  await forEachInTurns(inputs, (input, index) => {
    const parsed = v.safeParse(eventSchema, input, { abortEarly: true });
    if (!parsed.success) {
      rejections.push({ index, reason: describeIssue(parsed.issues[0]) });
    } else if (!events.has(parsed.output.id)) {
      const event = redact(parsed.output);
      // A wrong clock would hide the event from every view. Its arrival stands in, in the batch's order.
      const isPlausible = event.at >= EARLIEST_MS && event.at <= nowMs + MAX_CLOCK_LEAD_MS;
      events.set(
        event.id,
        isPlausible ? event : { ...event, at: nowMs - inputs.length + index, isRetimed: true },
      );
    }
  });
  return { events: [...events.values()], rejections };
}
