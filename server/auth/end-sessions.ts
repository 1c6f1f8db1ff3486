import type { Transaction } from "../database";

/** Signs a person out of every browser, but for the session to `keep`. */
export async function endSessions(transaction: Transaction, personId: number, keep = ""): Promise<void> {
  await transaction.person.update({ where: { id: personId }, data: { sessionEpoch: { increment: 1 } } });
  await transaction.browserSession.updateMany({
    where: { id: keep, personId },
    data: { epoch: { increment: 1 } },
  });
  await transaction.browserSession.deleteMany({ where: { personId, id: { not: keep } } });
}
