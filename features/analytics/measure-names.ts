/** Everything that the views count, with the words for a list of the events behind it. */
export const MEASURE_LABELS = {
  events: "Events",
  "scope-events": "Events",
  calls: "Tool calls",
  failures: "Failed calls",
  warnings: "Warnings",
  blocked: "Blocked attempts",
  runs: "Runs",
  "failed-runs": "Failed runs",
  uses: "Calls",
  "failed-uses": "Failed calls",
  edits: "Edits",
  "repo-edits": "Edits",
  "rejected-edits": "Rejected edits",
  refusals: "Blocked attempts",
  "refused-calls": "Blocked attempts",
  hits: "Rule hits",
  risks: "Risky calls",
  prompts: "Prompts for read-only commands",
  "gate-runs": "Gate runs",
  "failed-gates": "Failed gate runs",
  "gate-faults": "Gate runs with no verdict",
  tokens: "Model messages",
} as const;

export type MeasureName = keyof typeof MEASURE_LABELS;

export const MEASURE_NAMES = Object.keys(MEASURE_LABELS) as MeasureName[];
