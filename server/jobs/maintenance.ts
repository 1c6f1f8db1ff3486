import { db } from "../database";
import { log } from "../observability/log";
import { loadJobs } from "./job";
import { startJobs } from "./start-jobs";

const INTERVAL_MS = 60_000;

/** Runs the jobs, and the embedded database's upkeep one round at a time. Returns a function that stops both. */
export async function startMaintenance(isEmbedded: boolean): Promise<() => Promise<void>> {
  const stopJobs = startJobs(await loadJobs());
  if (!isEmbedded) return stopJobs;
  let round = Promise.resolve();
  const timer = setInterval(() => {
    round = round.then(tendEmbedded).catch((err: unknown) => log().error({ err }, "Maintenance failed"));
  }, INTERVAL_MS);
  return async () => {
    clearInterval(timer);
    await Promise.all([stopJobs(), round]);
  };
}

/** PGlite has no background processes: without this, statistics go stale and the write-ahead log only grows. */
export async function tendEmbedded(): Promise<void> {
  const grown = await db().$queryRaw<{ name: string }[]>`
    SELECT oid::regclass::text AS name FROM pg_class
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND pg_relation_size(oid) / 8192 > relpages * 1.1`;
  for (const { name } of grown) await db().$executeRawUnsafe(`VACUUM (ANALYZE) ${name}`);
  await db().$executeRaw`CHECKPOINT`;
}
