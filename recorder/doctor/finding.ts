export interface Finding {
  /** What was checked: `hook`, `settings`, `policy`, `login`, `spool`… */
  check: string;
  /** A fault stops rules, recording or sending, or enforces what the policy does not say. */
  status: "ok" | "warning" | "fault";
  /** What is so, and what to do about it. */
  message: string;
}

const withStatus =
  (status: Finding["status"]) =>
  (check: string, message: string): Finding => ({ check, status, message });

export const ok = withStatus("ok");
export const warning = withStatus("warning");
export const fault = withStatus("fault");
