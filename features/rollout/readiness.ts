import type { Stage } from "@/core/policy/stage";

export const NEEDED = {
  days: 7,
  hits: 10,
  people: 2,
  maxWrongShare: 0.05,
  runs: 10,
  maxFaultShare: 0.05,
} as const;

const NEXT_STAGE: Partial<Record<Stage, Stage>> = { log: "warn", warn: "block", ask: "block" };

export interface Tally {
  hits: number;
  people: number;
  wrong: number;
  /** Hits that were followed by another in the same session. */
  repeated: number;
}

export interface GateTally {
  runs: number;
  people: number;
  passed: number;
  /** Runs that timed out or lacked their tool. */
  faults: number;
}

type Reason = { fact: string; isMet: boolean; needs: string };

export interface Readiness {
  /** Absent at `off` and `block`. */
  next?: Stage;
  isReady: boolean;
  /** The stages that the evidence is enough for: from `log`, only the next. */
  backs: Stage[];
  /** Such as "14 days at warn, 41 hits, 4 people, none marked wrong". */
  summary: string;
  reasons: Reason[];
}

const counted = (count: number, one: string, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export function judgeReadiness(
  stage: Stage,
  days: number,
  { hits, people, wrong }: Tally,
  teamSize: number,
): Readiness {
  return conclude(stage, days, [
    { fact: counted(hits, "hit"), isMet: hits >= NEEDED.hits, needs: `at least ${NEEDED.hits} hits` },
    weighPeople(people, teamSize, hits),
    {
      fact: `${wrong || "none"} marked wrong`,
      isMet: wrong <= hits * NEEDED.maxWrongShare,
      needs: `at most ${NEEDED.maxWrongShare * 100}% marked wrong`,
    },
  ]);
}

export function judgeGateReadiness(
  stage: Stage,
  days: number,
  { runs, people, passed, faults }: GateTally,
  teamSize: number,
): Readiness {
  return conclude(stage, days, [
    { fact: counted(runs, "run"), isMet: runs >= NEEDED.runs, needs: `at least ${NEEDED.runs} runs` },
    weighPeople(people, teamSize, runs),
    // One that mostly fails is about the repository, and would hold every agent whatever it did.
    { fact: `${passed || "none"} passed`, isMet: passed >= runs / 2, needs: "at least half to pass" },
    {
      fact: `${faults || "none"} without a verdict`,
      isMet: faults <= runs * NEEDED.maxFaultShare,
      needs: `at most ${NEEDED.maxFaultShare * 100}% that time out or cannot run`,
    },
  ]);
}

/** `teamSize` is how many people work in the repository: nothing can need more of them than there are. */
function weighPeople(people: number, teamSize: number, events: number): Reason {
  const needed = Math.max(1, Math.min(NEEDED.people, teamSize));
  return {
    fact: counted(people, "person", "people"),
    // Where only the CI agent works, there is nobody to wait for.
    isMet: people >= needed || (teamSize === 0 && events > 0),
    needs: `at least ${counted(needed, "person", "people")}`,
  };
}

function conclude(stage: Stage, days: number, others: Reason[]): Readiness {
  const reasons = [
    {
      fact: `${counted(days, "day")} at ${stage}`,
      isMet: days >= NEEDED.days,
      needs: `at least ${NEEDED.days} days`,
    },
    ...others,
  ];
  const next = NEXT_STAGE[stage];
  const isReady = next !== undefined && reasons.every(({ isMet }) => isMet);
  return {
    next,
    isReady,
    backs: !isReady ? [] : stage === "warn" ? ["ask", next] : [next],
    summary: reasons.map(({ fact }) => fact).join(", "),
    reasons,
  };
}
