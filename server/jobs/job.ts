/** Recurring work that one replica at a time does. The list is `app/jobs.ts`. */
export interface Job {
  /** Its row in the `jobs` table, which remembers across restarts when it is next due. */
  name: string;
  intervalMs: number;
  /** A cheap read that saves a frequent job from writing a lease when it has nothing to do. */
  hasWork?(): Promise<boolean>;
  /** Ends soon after `signal` aborts, which it does at shutdown and if the lease is lost. */
  run(signal: AbortSignal): Promise<unknown>;
}

// The jobs belong to features, which are in Next's bundle and out of start-up's reach.
const holder = globalThis as { loadHooklineJobs?: () => Promise<Job[]> };

export function declareJobs(load: () => Promise<Job[]>): void {
  holder.loadHooklineJobs = load;
}

export function loadJobs(): Promise<Job[]> {
  if (!holder.loadHooklineJobs) throw new Error("The web app declared no jobs. Build it again.");
  return holder.loadHooklineJobs();
}
