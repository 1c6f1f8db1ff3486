import { db, type Transaction } from "../database";

/** No email address, so that no invitation, provider or password can ever match it. */
const EMAIL = "ci-agent";

/** Stored events need a row in `people`. All CI tokens share this one, which is marked as no person. */
export function ensureCiAgent(transaction: Transaction): Promise<{ id: number }> {
  return transaction.person.upsert({
    where: { email: EMAIL },
    create: { email: EMAIL, name: "CI agent", role: "member", isPerson: false },
    update: { isPerson: false },
  });
}

/** Null until the first CI token is created. Leave it out wherever people are counted. */
export function findCiAgent(client: Transaction = db()): Promise<{ id: number; name: string } | null> {
  return client.person.findUnique({ where: { email: EMAIL }, select: { id: true, name: true } });
}
