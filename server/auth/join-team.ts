import type { Role } from "@/core/roles";
import { audit } from "../audit";
import type { Transaction } from "../database";

/** Holds off other changes to the team until the transaction ends. */
export async function lockPeople(transaction: Transaction): Promise<void> {
  await transaction.$executeRaw`LOCK TABLE people IN SHARE ROW EXCLUSIVE MODE`;
}

interface NewAccount {
  email: string;
  name: string;
  role: Role;
  passwordHash: string | null;
  isEmailVouched: boolean;
}

/** Creates an account, or brings a removed one back with none of its old ways in. It spends the invitation. */
export async function joinTeam(
  transaction: Transaction,
  account: NewAccount,
  how: { through: string; invitationId?: number },
) {
  const { email, role } = account;
  const person = await transaction.person.upsert({
    where: { email },
    create: account,
    update: { ...account, removedAt: null },
  });
  await transaction.identity.deleteMany({ where: { personId: person.id } });
  // A request that was under way when they were removed may have made one.
  await transaction.token.updateMany({
    where: { personId: person.id, revokedAt: null },
    data: { revokedAt: new Date() },
  });
  await transaction.invitation.deleteMany({ where: { OR: [{ id: how.invitationId ?? 0 }, { email }] } });
  await audit(transaction, person, "member.joined", { email, role, through: how.through });
  return person;
}
