import * as v from "valibot";
import { countsToward } from "@/features/analytics";
import type { Actor } from "@/server/auth";
import { db } from "@/server/database";
import { Refusal } from "@/server/errors";

export const markSchema = v.object({ rule: v.string(), isWrong: v.boolean() });

/** Says that a rule should not have matched a call, or takes that back. */
export async function markHit(
  actor: Actor,
  eventId: string,
  { rule, isWrong }: v.InferOutput<typeof markSchema>,
): Promise<void> {
  const [hit] = await db().$queryRaw<{ id: string }[]>`
    SELECT id::text FROM events
    WHERE id = ${eventId}::uuid AND ${countsToward("hits", rule)}`;
  if (!hit) throw new Refusal(404, `That event is not a hit of the rule "${rule}".`);
  if (isWrong)
    await db().wrongHit.createMany({
      data: { eventId: hit.id, rule, personId: actor.id },
      skipDuplicates: true,
    });
  else await db().wrongHit.deleteMany({ where: { eventId: hit.id, rule } });
}
