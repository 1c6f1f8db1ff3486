import { digest } from "@/core/claude-code";
import type { HookEvent } from "@/core/events/schema";
import type { MachineReport } from "@/core/machine-report";
import { version } from "@/package.json";

/** Gives a made-up machine its report. Of every eight, one is paused, one has its hooks off, and one is catching up. */
export function withSampleHealth(person: number, events: HookEvent[]) {
  const role = person % 8;
  const recorder = { version, build: "sample" };
  const report: MachineReport = {
    at: Date.now(),
    recorder,
    backlog: role === 2 ? 1840 : 0,
    dropped: role === 2 ? 12 : 0,
    latency: { hooks: 1000, medianMs: role === 4 ? 41 : 1 + role / 5, p95Ms: role === 4 ? 68 : 3 + role / 2 },
    checkouts: [...new Set(events.map(({ repo }) => repo.key))].map((repo, index) => ({
      repo,
      recorder,
      problems:
        role === 5 && index === 0 ? ['"disableAllHooks" in the local settings turns every hook off.'] : [],
    })),
  };
  const last = events.at(-1);
  if (role !== 3 || !last) return { events, report };
  const { session, agent, repo, folder } = last;
  const pause: HookEvent = {
    id: digest("pause", session),
    at: Date.now(),
    kind: "pause",
    session,
    agent,
    repo,
    folder,
  };
  return { events: [...events, pause], report };
}
