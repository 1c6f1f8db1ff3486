import type { Run, TreeChange } from "../events/schema";

export type Check = NonNullable<Run["check"]> & Pick<Run, "family" | "isFiltered">;

interface Moment {
  id: string;
  at: Date;
  sessionId: number;
  scopeId: number;
  repoId: number;
}
export type Edit = Moment & { path: string; isNewFile: boolean };
export type Sweep = Moment & { change: TreeChange };
export type CheckRun = Moment & { check: Check; hasPassed: boolean; namedPaths: string[] };
export type Step = Edit | Sweep | CheckRun;

/** Why a file was blamed (the first three), or why none was. */
export type Blame =
  | "named"
  | "only-edit"
  | "tested"
  | "flaky"
  | "test-first"
  | "already-failing"
  | "other-session";

export interface Episode {
  /** Absent for a failure that is no file's break. */
  edit?: Edit;
  blame?: Blame;
  broke: CheckRun;
  failures: number;
  fix?: CheckRun;
}

/** What blame needs of one stored outcome. */
export interface StepRow extends Moment {
  repoId: number;
  branch: string;
  /** Stands for the machine. */
  tokenId: number | null;
  isSubagent: boolean;
  editedPaths: string[] | null;
  isNewFile: boolean | null;
  treeChanges: TreeChange[] | null;
  checks: Run[] | null;
  namedPaths: string[] | null;
}

/** One call's edits and checks, in the order that its line ran them. */
export function toSteps(row: StepRow): Step[] {
  const moment = {
    id: row.id,
    at: row.at,
    sessionId: row.sessionId,
    scopeId: row.scopeId,
    repoId: row.repoId,
  };
  const checks = (isEarly: boolean) =>
    (row.checks ?? []).flatMap(({ family, check, result, isFiltered, isBeforeEdits = false }) =>
      check && isBeforeEdits === isEarly
        ? {
            ...moment,
            check: { ...check, family, isFiltered },
            hasPassed: result === "passed",
            namedPaths: row.namedPaths ?? [],
          }
        : [],
    );
  const sweeps = (row.treeChanges ?? []).map((change) => ({ ...moment, change }));
  // `git stash && npm test; git stash pop` checks between the two.
  const isLast = ({ change }: Sweep) => change === "unstash" && row.treeChanges?.includes("stash");
  return [
    ...checks(true),
    ...sweeps.filter((sweep) => !isLast(sweep)),
    ...(row.editedPaths ?? []).map((path) => ({ ...moment, path, isNewFile: row.isNewFile ?? false })),
    ...checks(false),
    ...sweeps.filter(isLast),
  ];
}
