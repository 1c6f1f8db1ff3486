import type { MeasureName } from "./measure-names";

/** What `rollups` knows each measure by. This is a stored format: a number is never changed or used again. */
export const MEASURE_IDS: Record<MeasureName, number> = {
  events: 1,
  "scope-events": 2,
  calls: 3,
  failures: 4,
  warnings: 5,
  blocked: 6,
  runs: 7,
  "failed-runs": 8,
  uses: 9,
  "failed-uses": 10,
  edits: 11,
  "rejected-edits": 12,
  refusals: 13,
  "refused-calls": 14,
  hits: 15,
  risks: 16,
  prompts: 17,
  "gate-runs": 18,
  "failed-gates": 19,
  "gate-faults": 20,
  tokens: 21,
  "repo-edits": 22,
};
