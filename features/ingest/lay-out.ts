import { toJson } from "@/server/database";
import { Contexts } from "./contexts";
import { type PlacedEvent, toEventRow } from "./event-row";
import { forEachInTurns } from "./in-turns";
import { Scopes } from "./scopes";
import { SessionHours } from "./session-hours";
import { Sessions } from "./sessions";

/** Such a batch is nearer the database than one still to be read, and may already hold its lock. */
const BEFORE_READING = 1;

export type Layout = Awaited<ReturnType<typeof layOut>>;

/**
 * Turns one person's events into rows, which needs no database, so that a transaction need not wait for it. In the
 * rows, `session_id` and `scope_id` are still places among the batch's.
 */
export async function layOut(personId: number, events: PlacedEvent[]) {
  const [scopes, sessions, contexts, hours] = [
    new Scopes(),
    new Sessions(),
    new Contexts(),
    new SessionHours(personId),
  ];
  const rows: string[] = [];
  let columns: string[] = [];
  await forEachInTurns(
    events,
    (event, index) => {
      const scope = scopes.add(event);
      const row = toEventRow(event, {
        scope,
        session: sessions.add(event, scope),
        context: contexts.idOf(event),
      });
      if (index === 0) columns = Object.keys(row);
      hours.add(event, row);
      rows.push(toJson(row));
    },
    BEFORE_READING,
  );
  return {
    personId,
    events,
    scopes,
    sessions,
    contexts,
    columns,
    rows: `[${rows.join(",")}]`,
    hours: toJson(hours.rows),
  };
}
