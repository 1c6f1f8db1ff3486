/** What the audit log is filtered by. An action's name starts with one of these. */
export const AUDIT_AREAS = [
  "policy",
  "member",
  "token",
  "export",
  "deletion",
  "settings",
  "approval",
] as const;

export type AuditArea = (typeof AUDIT_AREAS)[number];
