import * as v from "valibot";
import { sql } from "@/server/database";
import { Refusal } from "@/server/errors";
import { type EventRow, readEventRows } from "./event-rows";

export const eventParams = v.object({
  id: v.pipe(v.string(), v.regex(/^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$/, "Expected an event's id")),
});

export async function getEvent(id: string): Promise<EventRow> {
  const [event] = await readEventRows(sql`SELECT * FROM events WHERE id = ${id}::uuid`);
  if (!event) throw new Refusal(404, "There is no such event.");
  return event;
}
