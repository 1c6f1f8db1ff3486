import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { db } from "../database";
import { log } from "../observability/log";
import type { Job } from "./job";

/** How long a replica that died in the middle of a job holds it up. */
const LEASE_SECONDS = 30;
const RENEW_MS = 10_000;
const LONGEST_SLEEP_MS = 60_000;

/** Returns a function that stops the jobs and waits for those that are running. */
export function startJobs(jobs: Job[]): () => Promise<void> {
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const loops = jobs.map((job) => repeat(job, stopping.signal));
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}

async function repeat(job: Job, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await runIfDue(job, signal).catch((err: unknown) => log().error({ err, job: job.name }, "A job failed"));
    await sleep(Math.min(job.intervalMs, LONGEST_SLEEP_MS), undefined, { signal }).catch(() => {});
  }
}

/** All times are the database's, since replicas' clocks differ. */
async function runIfDue(job: Job, stopping: AbortSignal): Promise<void> {
  if (job.hasWork && !(await job.hasWork())) return;
  const holder = randomUUID();
  const claimed = await db().$executeRaw`
    INSERT INTO jobs (name, holder, due_at)
    VALUES (${job.name}, ${holder}, now() + make_interval(secs => ${LEASE_SECONDS}))
    ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, due_at = excluded.due_at WHERE jobs.due_at <= now()`;
  if (claimed === 0) return;

  const dueIn = (seconds: number) => db().$executeRaw`
    UPDATE jobs SET due_at = now() + make_interval(secs => ${seconds}) WHERE name = ${job.name} AND holder = ${holder}`;
  const ending = new AbortController();
  const end = () => ending.abort();
  if (stopping.aborted) end();
  stopping.addEventListener("abort", end);
  let renewal = Promise.resolve();
  const timer = setInterval(() => {
    renewal = dueIn(LEASE_SECONDS).then((held) => (held === 0 ? end() : undefined), end);
  }, RENEW_MS);
  try {
    await job.run(ending.signal);
  } finally {
    clearInterval(timer);
    stopping.removeEventListener("abort", end);
    await renewal;
    // A run that was cut short is taken up at once, by another replica or after the restart.
    await dueIn(ending.signal.aborted ? 0 : job.intervalMs / 1000);
  }
}
