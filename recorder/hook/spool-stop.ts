import { goesOn, UNFINISHED } from "@/core/claude-code/waiting";
import { spoolEvents } from "../spool/spool-events";
import type { Hook } from "./read-hook";

/** A stop is recorded after its gates, which may take minutes and may send the agent back to work. */
export function spoolStop({ payload, project, stop = [] }: Hook, answer: string): void {
  const ending = { at: Date.now(), ...(goesOn(payload, answer) && { detail: UNFINISHED }) };
  spoolEvents(
    project,
    stop.map((event) => ({ ...event, ...ending })),
  );
}
