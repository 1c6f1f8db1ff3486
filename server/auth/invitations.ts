import type { Role } from "@/core/roles";
import { db, type Transaction } from "../database";
import { hashSecret, newSecret } from "./secrets";

const LIFETIME_MS = 7 * 24 * 3600_000;

/** Returns the link's path, which cannot be read again. */
export async function issueInvitation(
  client: Transaction,
  data: { role: Role; email?: string; inviterId?: number },
): Promise<{ id: number; path: string; expiresAt: Date }> {
  const secret = newSecret();
  const { id, expiresAt } = await client.invitation.create({
    data: { ...data, hash: hashSecret(secret), expiresAt: new Date(Date.now() + LIFETIME_MS) },
  });
  return { id, path: `/invite/${secret}`, expiresAt };
}

export function findInvitation(secret: string, client: Transaction = db()) {
  return client.invitation.findUnique({ where: { hash: hashSecret(secret), expiresAt: { gt: new Date() } } });
}
