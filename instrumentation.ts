import { declareJobs } from "@/server/jobs/job";

/** Next calls this once, as the app is loaded. */
export function register(): void {
  // Next also compiles this file for its edge runtime, which has no Node API.
  if (process.env.NEXT_RUNTIME === "nodejs") declareJobs(async () => (await import("./app/jobs")).JOBS);
}
