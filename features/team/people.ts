import * as v from "valibot";
import { type Role, ROLES } from "@/core/roles";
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
  const people = await db().person.findMany({ orderBy: [{ name: "asc" }, { id: "asc" }] });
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
  load: async (_query: unknown, page: Page) => slice(await listPeople(), page),
};

/** Holds off other changes to the team until the transaction ends. */
export async function lockPeople(transaction: Transaction): Promise<void> {
  await transaction.$executeRaw`LOCK TABLE people IN SHARE ROW EXCLUSIVE MODE`;
}

function changePerson(id: number, change: (transaction: Transaction) => Promise<unknown>): Promise<void> {
  return db().$transaction(async (transaction) => {
    await lockPeople(transaction);
    if (!(await transaction.person.findUnique({ where: { id, removedAt: null } })))
      throw new Refusal(404, "There is no such person.");
    await change(transaction);
    if ((await transaction.person.count({ where: { role: "admin", removedAt: null } })) === 0) {
      throw new Refusal(409, "The team needs an admin. Make someone else one first.");
    }
  });
}

export function setRole(id: number, role: Role): Promise<void> {
  return changePerson(id, async (transaction) => {
    await transaction.person.update({ where: { id }, data: { role } });
    if (role !== "admin") await transaction.invitation.deleteMany({ where: { inviterId: id } });
  });
}

/** Ends their sessions, tokens and open invitations at once. Their events stay. */
export function removePerson(id: number): Promise<void> {
  return changePerson(id, async (transaction) => {
    await transaction.person.update({
      where: { id },
      data: { removedAt: new Date(), sessionEpoch: { increment: 1 } },
    });
    await transaction.token.updateMany({
      where: { personId: id, revokedAt: null },
      data: { revokedAt: new Date() },
    });
    await transaction.invitation.deleteMany({ where: { inviterId: id } });
    await transaction.login.deleteMany({ where: { personId: id } });
  });
}
