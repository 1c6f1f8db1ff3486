/** All that `doctor` can find wrong. Each has a row in docs/health.md and a test that plants it. */
export const PROBLEMS = [
  "not-installed",
  "recorder-missing",
  "hook-broken",
  "not-subscribed",
  "timeout-too-short",
  "own-copy-differs",
  "subfolder",
  "uncommitted",
  "settings-void",
  "hooks-disabled",
  "managed-only",
  "entry-skipped",
  "unknown-event",
  "replaces-default",
  "dead-matcher",
  "timeout-in-ms",
  "http-at-start",
  "unexpanded-args",
  "no-such-variable",
  "script-missing",
  "script-not-executable",
  "needs-bash",
  "dev-stdin",
  "dead-permission",
  "relative-permission",
  "policy-broken",
  "policy-differs",
  "gate-missing",
  "native-stale",
  "native-missing",
  "not-logged-in",
  "other-origin",
  "dsn-ignored",
  "token-revoked",
  "server-unreachable",
  "network-unsaved",
  "wrong-clock",
  "folder-unwritable",
  "spool-full",
  "spool-stuck",
  "events-lost",
  "paused",
  "capturing",
] as const;

export type Problem = (typeof PROBLEMS)[number];

export interface Finding {
  /** The problem, or for `ok` what was checked: `hook`, `settings`, `policy`, `login`, `spool`… */
  check: string;
  /** A fault stops rules, gates, recording, sending or a hook of the team's, or enforces what the policy does not say. */
  status: "ok" | "warning" | "fault";
  /** What is so, and what to do about it. */
  message: string;
}

const withStatus =
  <Check extends string>(status: Finding["status"]) =>
  (check: Check, message: string): Finding => ({ check, status, message });

export const ok = withStatus("ok");
export const warning = withStatus<Problem>("warning");
export const fault = withStatus<Problem>("fault");

/** Lets a list of findings be written with `condition && finding`. */
export function found(...findings: (Finding | false | "" | undefined)[]): Finding[] {
  return findings.filter((finding) => typeof finding === "object");
}
