export const APPROVAL_LIMITS = {
  /** Characters in a call, as JSON. More cannot be read through on a phone. */
  call: 32_000,
  maxWaitSeconds: 600,
  defaultWaitSeconds: 300,
} as const;

export const APPROVAL_STATUSES = ["pending", "allowed", "denied", "withdrawn", "expired"] as const;

export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];

/** All that a person decides on. */
export interface ShownCall {
  cwd: string;
  /** Each field of the tool's input. A value that is not text is written as JSON. */
  fields: { name: string; value: string }[];
  /** The team's `ask` rules that matched. */
  rules: string[];
  hasMasks: boolean;
}

/**
 * The body of `POST /api/v1/approvals`. With the same token, `POST /api/v1/approvals/{id}/poll` asks about it
 * and `DELETE /api/v1/approvals/{id}` withdraws it. All three answer with an `ApprovalState`.
 */
export interface ApprovalRequest {
  /** A random UUID, made for this one request. */
  id: string;
  session: string;
  repo: { key: string; name: string };
  tool: string;
  call: ShownCall;
  waitSeconds: number;
}

export interface ApprovalState {
  id: string;
  status: ApprovalStatus;
}

/** What the model is told. By these words the outcome is also credited to the person. */
export const REMOTE_DENIAL = "The person denied this call from Hookline's approval page.";
