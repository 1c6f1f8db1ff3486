import * as v from "valibot";
import { type Role, ROLES } from "@/core/roles";
import { audit } from "@/server/audit";
import { type Actor, endSessions, findCiAgent, lockPeople } from "@/server/auth";
import { db, type Transaction } from "@/server/database";
import { Refusal } from "@/server/errors";
import { type Page, pagingSchema, slice } from "@/server/http";

export interface PersonRow {
  id: number;
  name: string;
  email: string;
  role: Role;
  /** A removed person's events remain, so filters still offer them. */
  isRemoved: boolean;
}

export const roleChangeSchema = v.object({ role: v.picklist(ROLES) });

async function listPeople(): Promise<PersonRow[]> {
  const people = await db().person.findMany({
    where: { isPerson: true },
    orderBy: [{ name: "asc" }, { id: "asc" }],
  });
  return people.map(({ id, name, email, role, removedAt }) => ({
    id,
    name,
    email,
    role,
    isRemoved: removedAt !== null,
  }));
}

export const personList = {
  name: "people",
  columns: ["id", "name", "email", "role", "isRemoved"] satisfies (keyof PersonRow)[],
  querySchema: pagingSchema,
  load: async (_query: unknown, page: Page) => ({
    ...slice(await listPeople(), page),
    ciAgent: await findCiAgent(),
  }),
};

type Change = (transaction: Transaction, before: { email: string; role: Role }) => Promise<unknown>;

function changePerson(id: number, change: Change): Promise<void> {
  return db().$transaction(async (transaction) => {
    await lockPeople(transaction);
    const person = await transaction.person.findUnique({ where: { id, removedAt: null, isPerson: true } });
    if (!person) throw new Refusal(404, "There is no such person.");
    await change(transaction, person);
    if ((await transaction.person.count({ where: { role: "admin", removedAt: null } })) === 0) {
      throw new Refusal(409, "The team needs an admin. Make someone else one first.");
    }
  });
}

export function setRole(actor: Actor, id: number, role: Role): Promise<void> {
  return changePerson(id, async (transaction, { email, role: from }) => {
    if (role === from) return;
    await audit(transaction, actor, "member.role-changed", { email, from, to: role });
    await transaction.person.update({ where: { id }, data: { role } });
    if (role !== "admin") await transaction.invitation.deleteMany({ where: { inviterId: id } });
  });
}

/** Ends their sessions, tokens, webhooks and open invitations at once. Their events stay. */
export function removePerson(actor: Actor, id: number): Promise<void> {
  return changePerson(id, async (transaction, { email }) => {
    await transaction.person.update({
      where: { id },
      data: { removedAt: new Date() },
    });
    await endSessions(transaction, id);
    const revoked = await transaction.token.updateMany({
      where: { personId: id, revokedAt: null },
      data: { revokedAt: new Date() },
    });
    await transaction.invitation.deleteMany({ where: { inviterId: id } });
    await transaction.login.deleteMany({ where: { personId: id } });
    await transaction.webhook.deleteMany({ where: { personId: id } });
    await audit(transaction, actor, "member.removed", { email, tokensRevoked: revoked.count });
  });
}
