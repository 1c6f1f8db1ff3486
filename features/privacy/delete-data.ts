import * as v from "valibot";
import { eraseEvents } from "@/features/history";
import { audit } from "@/server/audit";
import type { Actor } from "@/server/auth";
import { db } from "@/server/database";
import { Refusal } from "@/server/errors";

export const deletionSchema = v.object({ confirm: v.string("Expected the account's email address") });

/** Deletes what was recorded of a person: oneself, or for an admin a former member. It is safe to repeat. */
export async function deleteData(
  actor: Actor,
  personId: number,
  confirm: string,
): Promise<{ events: number }> {
  const person = await db().person.findUnique({ where: { id: personId } });
  if (!person) throw new Refusal(404, "There is no such person.");
  if (personId !== actor.id && !person.removedAt)
    throw new Refusal(403, "A current member deletes their own data, in Settings.");
  if (confirm.trim().toLowerCase() !== person.email.toLowerCase())
    throw new Refusal(400, `Nothing was deleted. To confirm, give the address ${person.email}.`);

  // First, because the deletion takes many transactions, and one that is cut short must be on record too.
  await audit(db(), actor, "deletion.personal-data", { of: person.email });
  const events = await eraseEvents(personId);
  await db().$executeRaw`
    WITH own AS (SELECT id FROM tokens WHERE person_id = ${personId}),
      checkouts AS (DELETE FROM checkouts WHERE token_id IN (SELECT id FROM own)),
      reports AS (DELETE FROM machine_reports WHERE token_id IN (SELECT id FROM own)),
      pauses AS (DELETE FROM machine_pauses WHERE token_id IN (SELECT id FROM own)),
      notices AS (
        DELETE FROM notices WHERE webhook_id IN (SELECT id FROM webhooks WHERE person_id = ${personId})
          OR EXISTS (SELECT FROM erased_events WHERE id = (content #>> '{data,event}')::uuid)
      )
    DELETE FROM approvals WHERE person_id = ${personId}`;
  return { events };
}
