import type { Transaction } from "@/server/database";
import { HIDDEN_PERSON, hiddenNames } from "@/server/hidden-names";
import { queueNotices } from "./outbox";

interface PolicyChange {
  repoId: number;
  authorId: number;
  summary: string;
  reason: string;
  /** Absent for a proposal. */
  version?: number;
}

export async function notifyOfPolicy(transaction: Transaction, change: PolicyChange): Promise<void> {
  const { repoId, authorId, summary, reason, version } = change;
  const repo = await transaction.repo.findUniqueOrThrow({ where: { id: repoId } });
  const { name } = await transaction.person.findUniqueOrThrow({ where: { id: authorId } });
  const author = (await hiddenNames.read(transaction)) ? HIDDEN_PERSON : name;
  await queueNotices(transaction, [
    {
      topic: version ? "version" : "proposal",
      repoKey: repo.key,
      lines: [`${repo.name}${version ? `, version ${version}` : ""}: ${summary}. ${author}: ${reason}`],
      path: `/policy?repo=${repoId}`,
      data: { repo: repo.name, version, summary, reason, author },
    },
  ]);
}
