import * as v from "valibot";
import { countsToward } from "@/features/analytics";
import { readEventRows } from "@/features/events";
import { db, sql } from "@/server/database";
import { Refusal } from "@/server/errors";
import { queryText } from "@/server/http";
import { buildTimeline, type Turn } from "./build-timeline";
import { readSessionRows, type SessionRow } from "./session-rows";

const MAX_EVENTS = 10_000;

export interface SessionDetail extends SessionRow {
  timeline: Turn[];
  /** The timeline holds only the latest events of a longer session. */
  isCut: boolean;
}

export const sessionParams = v.object({ id: queryText });

export async function getSession(key: string): Promise<SessionDetail> {
  const found = await db().session.findFirst({
    where: { key },
    orderBy: { id: "asc" },
    select: { id: true },
  });
  const [session] = found ? await readSessionRows([found.id]) : [];
  if (!session) throw new Refusal(404, "There is no such session.");
  // OFFSET 0 keeps the planner on the session's index: the order would tempt it to walk all events by time.
  const events = await readEventRows(sql`
    SELECT * FROM (SELECT * FROM events WHERE session_id = ${session.id} AND ${countsToward("events")} OFFSET 0) own
    ORDER BY at DESC LIMIT ${MAX_EVENTS}`);
  const slim = events.reverse().map((event) => {
    const { subagent, gate, rewrites } = event.extra;
    return { ...event, extra: { subagent, gate, rewrites } };
  });
  return { ...session, timeline: buildTimeline(slim, session.isActive), isCut: events.length === MAX_EVENTS };
}
