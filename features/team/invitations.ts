import * as v from "valibot";
import { type Role, ROLES } from "@/core/roles";
import { audit } from "@/server/audit";
import {
  type Actor,
  emailSchema,
  findInvitation,
  hashPassword,
  issueInvitation,
  joinTeam,
  lockPeople,
  nameSchema,
  passwordSchema,
} from "@/server/auth";
import { db } from "@/server/database";
import { Refusal } from "@/server/errors";
import { clientAddress, limitFailures, publicUrl } from "@/server/http";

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

type Acceptance = v.InferOutput<typeof acceptanceSchema>;

const ANYONE = "anyone with the link";
const SPENT = "This link has been used or has expired. Ask an admin for a new one.";

export async function invite(actor: Actor, { email, role }: v.InferOutput<typeof invitationSchema>) {
  if (email && (await db().person.findUnique({ where: { email, removedAt: null } }))) {
    throw new Refusal(409, `${email} is already on the team.`);
  }
  const { id, path, expiresAt } = await db().$transaction(async (transaction) => {
    await audit(transaction, actor, "member.invited", { email: email ?? ANYONE, role });
    return issueInvitation(transaction, { email, role, inviterId: actor.id });
  });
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

export function revokeInvitation(actor: Actor, id: number): Promise<void> {
  return db().$transaction(async (transaction) => {
    await lockPeople(transaction);
    const invitation = await transaction.invitation.findUnique({ where: { id } });
    if (!invitation) throw new Refusal(404, "There is no such invitation.");
    await transaction.invitation.deleteMany({ where: { id } });
    const { email, role } = invitation;
    await audit(transaction, actor, "member.invitation-revoked", { email: email ?? ANYONE, role });
  });
}

const strangerLimits = async () => [{ key: ["invitation", await clientAddress()], max: 50 }];

/** For the invitation's page. */
export async function openInvitation(secret: string) {
  return limitFailures(await strangerLimits(), async () => findInvitation(secret));
}

export async function acceptInvitation(acceptance: Acceptance): Promise<void> {
  await limitFailures(await strangerLimits(), () => createAccount(acceptance));
}

async function createAccount({ secret, name, email, password }: Acceptance): Promise<void> {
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
    const isFirstAdmin = invitation.inviterId === null;
    await joinTeam(
      transaction,
      {
        email,
        name,
        role: invitation.role,
        passwordHash,
        isEmailVouched: isFirstAdmin || invitation.email !== null,
      },
      { through: isFirstAdmin ? "the first admin's link" : "an invitation", invitationId: invitation.id },
    );
  });
}

export async function hasPeople(): Promise<boolean> {
  return (await db().person.findFirst({ select: { id: true } })) !== null;
}
