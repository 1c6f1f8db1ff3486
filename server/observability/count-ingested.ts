import { channel } from "node:diagnostics_channel";

/** Reaches the metrics from Next's bundle, which cannot import start-up's. */
export const EVENTS_CHANNEL = "hookline:events";

export type EventCounts = Record<"stored" | "duplicate" | "rejected", number>;

export function countIngested({ stored, duplicate, rejected }: EventCounts): void {
  channel(EVENTS_CHANNEL).publish({ stored, duplicate, rejected });
}
