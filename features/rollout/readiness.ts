import type { Stage } from "@/core/policy/stage";

export const NEEDED = { days: 7, hits: 10, people: 2, maxWrongShare: 0.05 } as const;

const NEXT_STAGE: Partial<Record<Stage, Stage>> = { log: "warn", warn: "block", ask: "block" };

export interface Tally {
  hits: number;
  people: number;
  wrong: number;
  /** Hits that were followed by another in the same session. */
  repeated: number;
}

export interface Readiness {
  /** Absent at `off` and `block`. */
  next?: Stage;
  isReady: boolean;
  /** Such as "14 days at warn, 41 hits, 4 people, none marked wrong". */
  summary: string;
  reasons: { fact: string; isMet: boolean; needs: string }[];
}

const counted = (count: number, one: string, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** `teamSize` is how many people work in the repository: a rule cannot need more of them than there are. */
export function judgeReadiness(
  stage: Stage,
  days: number,
  { hits, people, wrong }: Tally,
  teamSize: number,
): Readiness {
  const neededPeople = Math.max(1, Math.min(NEEDED.people, teamSize));
  const reasons = [
    {
      fact: `${counted(days, "day")} at ${stage}`,
      isMet: days >= NEEDED.days,
      needs: `at least ${NEEDED.days} days`,
    },
    { fact: counted(hits, "hit"), isMet: hits >= NEEDED.hits, needs: `at least ${NEEDED.hits} hits` },
    {
      fact: counted(people, "person", "people"),
      // Where only the CI agent works, there is nobody to wait for.
      isMet: people >= neededPeople || (teamSize === 0 && hits > 0),
      needs: `at least ${counted(neededPeople, "person", "people")}`,
    },
    {
      fact: `${wrong || "none"} marked wrong`,
      isMet: wrong <= hits * NEEDED.maxWrongShare,
      needs: `at most ${NEEDED.maxWrongShare * 100}% marked wrong`,
    },
  ];
  const next = NEXT_STAGE[stage];
  return {
    next,
    isReady: next !== undefined && reasons.every(({ isMet }) => isMet),
    summary: reasons.map(({ fact }) => fact).join(", "),
    reasons,
  };
}
