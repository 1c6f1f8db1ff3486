import { millisecondsInDay } from "date-fns/constants";
import { isOlderVersion } from "@/core/machine-report";
import { version as serverVersion } from "@/package.json";
import { type Checkout, latest, type Machine, POLICY_STATES } from "./load-machines";
import { QUIET_AFTER_DAYS, type Status } from "./statuses";

const QUIET_AFTER_MS = QUIET_AFTER_DAYS * millisecondsInDay;

/** The state of some machines. Null is unknown. */
export interface Summary {
  status: Status;
  machines: number;
  pausedMachines: number;
  repos: string[];
  lastAt: string | null;
  /** The oldest in use. */
  recorderVersion: string | null;
  recorderBuild: string | null;
  /** Older than the one that this server hands out. */
  isRecorderOld: boolean;
  /** Of the checkout that is furthest from its repository's latest version, which is in `policyRepo`. */
  policyVersion: number | null;
  policyState: (typeof POLICY_STATES)[number] | null;
  policyRepo: string | null;
  backlog: number | null;
  dropped: number | null;
  /** Of the slowest machine. */
  latencyMedianMs: number | null;
  latencyP95Ms: number | null;
  reportedAt: string | null;
  problems: string[];
}

export function summarise(machines: Machine[], nowMs: number): Summary {
  const checkouts = machines.flatMap((machine) => machine.checkouts);
  const lastAt = latest(checkouts, (checkout) => checkout.lastAt)?.lastAt;
  const usedWithin = (ms: number) =>
    checkouts.filter((checkout) => !checkout.lastAt || Number(lastAt) - Number(checkout.lastAt) <= ms);
  // A clone that nobody works in would otherwise be behind, or faulty, for ever.
  const [inUse, recent] = [usedWithin(millisecondsInDay), usedWithin(QUIET_AFTER_MS)];
  const reports = machines.flatMap(({ report }) => report ?? []);
  const installed = inUse.flatMap(({ recorder }) => recorder ?? []);
  const recorders = installed.length > 0 ? installed : reports.map(({ recorder }) => recorder);
  const recorder = recorders.find(
    (each) => !recorders.some((other) => isOlderVersion(other.version, each.version)),
  );
  const furthest = findFurthest(inUse);
  const [slowest] = reports.flatMap(({ latency }) => latency ?? []).sort((a, b) => b.medianMs - a.medianMs);
  const sum = (key: "backlog" | "dropped") =>
    reports.length > 0 ? reports.reduce((total, report) => total + report[key], 0) : null;
  const problems = new Set([
    ...checkouts.flatMap((checkout) =>
      [...checkout.stoppers, ...(recent.includes(checkout) ? checkout.sessionProblems : [])].map(
        (problem) => `${checkout.repo.label}: ${problem}`,
      ),
    ),
    ...machines.flatMap(({ clockProblem }) => clockProblem ?? []),
  ]);

  function findStatus(): Status {
    if (problems.size > 0) return "faulty";
    if (machines.length === 0) return "unconnected";
    const recording = machines.filter(({ isPaused }) => !isPaused).flatMap((machine) => machine.checkouts);
    if (recording.some((checkout) => nowMs - Number(checkout.lastAt) <= QUIET_AFTER_MS)) return "reporting";
    if (machines.some(({ isPaused }) => isPaused)) return "paused";
    return lastAt ? "quiet" : "waiting";
  }

  return {
    status: findStatus(),
    machines: machines.length,
    pausedMachines: machines.filter(({ isPaused }) => isPaused).length,
    repos: [...new Set(checkouts.map(({ repo }) => repo.label))],
    lastAt: lastAt?.toISOString() ?? null,
    recorderVersion: recorder?.version ?? null,
    recorderBuild: recorder?.build ?? null,
    isRecorderOld: !!recorder && isOlderVersion(recorder.version, serverVersion),
    policyVersion: furthest?.policy?.version ?? null,
    policyState: furthest?.policy?.state ?? null,
    policyRepo: furthest?.repo.label ?? null,
    backlog: sum("backlog"),
    dropped: sum("dropped"),
    latencyMedianMs: slowest?.medianMs ?? null,
    latencyP95Ms: slowest?.p95Ms ?? null,
    reportedAt: latest(machines, ({ reportedAt }) => reportedAt)?.reportedAt?.toISOString() ?? null,
    problems: [...problems],
  };
}

function findFurthest(checkouts: Checkout[]): Checkout | undefined {
  return POLICY_STATES.flatMap((state) =>
    checkouts
      .filter(({ policy }) => policy?.state === state)
      .sort((a, b) => (a.policy?.version ?? 0) - (b.policy?.version ?? 0)),
  )[0];
}
