import * as v from "valibot";
import { type Role, ROLES } from "@/core/roles";
import {
  type Actor,
  emailSchema,
  hashPassword,
  hashSecret,
  issueInvitation,
  nameSchema,
  passwordSchema,
} from "@/server/auth";
import { db, type Transaction } from "@/server/database";
import { Refusal } from "@/server/errors";
import { publicUrl } from "@/server/http";
import { lockPeople } from "./people";

export interface InvitationRow {
  id: number;
  email: string | null;
  role: Role;
  expiresAt: string;
}

export const invitationSchema = v.object({
  email: v.optional(emailSchema),
  role: v.optional(v.picklist(ROLES), "member"),
});
export const acceptanceSchema = v.object({
  secret: v.string(),
  name: nameSchema,
  email: emailSchema,
  password: passwordSchema,
});

const SPENT = "This link has been used or has expired. Ask an admin for a new one.";

export async function invite(actor: Actor, { email, role }: v.InferOutput<typeof invitationSchema>) {
  if (email && (await db().person.findUnique({ where: { email, removedAt: null } }))) {
    throw new Refusal(409, `${email} is already on the team.`);
  }
  const { id, path, expiresAt } = await issueInvitation(db(), { email, role, inviterId: actor.id });
  return { id, url: (await publicUrl()) + path, expiresAt };
}

export async function listInvitations(): Promise<InvitationRow[]> {
  const open = await db().invitation.findMany({
    where: { expiresAt: { gt: new Date() } },
    orderBy: { id: "desc" },
  });
  return open.map(({ id, email, role, expiresAt }) => ({
    id,
    email,
    role,
    expiresAt: expiresAt.toISOString(),
  }));
}

export async function revokeInvitation(id: number): Promise<void> {
  const { count } = await db().invitation.deleteMany({ where: { id } });
  if (count === 0) throw new Refusal(404, "There is no such invitation.");
}

export function findInvitation(secret: string, client: Transaction = db()) {
  return client.invitation.findUnique({ where: { hash: hashSecret(secret), expiresAt: { gt: new Date() } } });
}

export async function acceptInvitation({
  secret,
  name,
  email,
  password,
}: v.InferOutput<typeof acceptanceSchema>): Promise<void> {
  // Checked first as well, so that a stranger cannot make us hash passwords.
  if (!(await findInvitation(secret))) throw new Refusal(410, SPENT);
  const passwordHash = await hashPassword(password);
  await db().$transaction(async (transaction) => {
    await lockPeople(transaction);
    const invitation = await findInvitation(secret, transaction);
    if (!invitation) throw new Refusal(410, SPENT);
    if (invitation.email && invitation.email !== email)
      throw new Refusal(400, `This invitation is for ${invitation.email}.`);
    const existing = await transaction.person.findUnique({ where: { email } });
    // Only an invitation that names a removed person brings their account back.
    if (existing && !(existing.removedAt && invitation.email))
      throw new Refusal(409, `${email} already has an account.`);
    const account = { name, role: invitation.role, passwordHash, removedAt: null };
    await transaction.person.upsert({ where: { email }, create: { email, ...account }, update: account });
    await transaction.invitation.deleteMany({ where: { OR: [{ id: invitation.id }, { email }] } });
  });
}

export async function hasPeople(): Promise<boolean> {
  return (await db().person.findFirst({ select: { id: true } })) !== null;
}
