import type { HookEvent } from "@/core/events/schema";

export interface Happening {
  kind: string;
  id?: string;
  session: string;
  turn?: string | null;
  call?: { id?: string | null; target?: string | null };
}

/**
 * Names an event by what happened, so that one thing recorded under two ids shows as counted twice. Gate runs and
 * usage are not known from a hook's input, and go by their ids.
 */
export function nameOf({ kind, id, session, turn, call }: Happening): string {
  if (kind === "gate" || kind === "usage") return `${kind} ${id}`;
  return `${kind} ${call?.id ?? [session, turn, call?.target].join(" ")}`;
}

/** Far more than a hook can take, and less than any skew. */
const SKEWED_MS = 20 * 60_000;

/** What the server has to end up with, known without asking it. */
export class Ledger {
  /** The events of every hook that ran to its end with room on its disk, and any other that was seen in a spool. */
  readonly appended = new Set<string>();
  /** Those that left a machine with a wrong time. */
  readonly skewed = new Set<string>();
  private readonly firedAt = new Map<string, number>();

  noteFired(names: string[]): void {
    for (const name of names) this.firedAt.set(name, Date.now());
  }

  noteAppended(names: string[]): void {
    for (const name of names) this.appended.add(name);
  }

  noteSent(events: HookEvent[]): void {
    for (const event of events) {
      const name = nameOf(event);
      this.appended.add(name);
      if (Math.abs(event.at - (this.firedAt.get(name) ?? event.at)) > SKEWED_MS) this.skewed.add(name);
    }
  }
}
