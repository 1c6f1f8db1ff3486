import { db } from "../database";

const INTERVAL_MS = 60_000;

/** Runs the upkeep now and then, one round at a time. Returns a function that stops it. */
export function startMaintenance(isEmbedded: boolean): () => Promise<void> {
  let round = Promise.resolve();
  const timer = setInterval(() => {
    round = round
      .then(async () => {
        await deleteExpired();
        if (isEmbedded) await tendEmbedded();
      })
      .catch((error: unknown) => console.error("Maintenance failed:", error));
  }, INTERVAL_MS);
  return () => {
    clearInterval(timer);
    return round;
  };
}

async function deleteExpired(): Promise<void> {
  const where = { expiresAt: { lt: new Date() } };
  await db().login.deleteMany({ where });
  await db().invitation.deleteMany({ where });
}

/** PGlite has no background processes: without this, statistics go stale and the write-ahead log only grows. */
export async function tendEmbedded(): Promise<void> {
  const grown = await db().$queryRaw<{ name: string }[]>`
    SELECT oid::regclass::text AS name FROM pg_class
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND pg_relation_size(oid) / 8192 > relpages * 1.1`;
  for (const { name } of grown) await db().$executeRawUnsafe(`VACUUM (ANALYZE) ${name}`);
  await db().$executeRaw`CHECKPOINT`;
}
