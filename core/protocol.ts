/** What a recorder and a server say to each other. Errors are `{ error: "A sentence." }` with a 4xx or 5xx. */
import type { RepoIdentity } from "./events/schema";
import type { PriceRow } from "./prices";

export const BATCH_LIMITS = { events: 5000, bytes: 8 * 1024 * 1024 } as const;

/** The body of `POST /api/v1/events`, which may be sent with `Content-Encoding: gzip`. */
export interface Batch {
  /** Any text of up to 100 characters. The answer repeats it, which no proxy's page would. */
  batch?: string;
  events: unknown[];
  /** A `MachineReport`, on some batches. */
  machine?: unknown;
}

/** The answer to a batch, given after the commit. The three counts add up to the batch's size. */
export interface Acknowledgement {
  batch?: string;
  stored: number;
  duplicate: number;
  rejected: number;
  /** Each rejected event, by its place in the batch. */
  rejections: { index: number; reason: string }[];
  /** Policies that judged these events and that the server has not seen. `repo` is a repository's key. */
  unknownPolicies: { repo: string; hash: string }[];
}

/** The body of `POST /api/v1/policies`. A repository's first policy becomes its version 1. */
export interface PolicyUpload {
  repo: RepoIdentity;
  branch?: string;
  policy: unknown;
}

/** The answer to `GET /api/v1/policies?repo=<key>` (404 before the first upload), and to an upload. */
export interface PublishedPolicy {
  version: number;
  /** The latest published policy, with its `server` and `version`. */
  policy: unknown;
  /** The hash of every published version, oldest first. A policy that is not among them has local edits. */
  hashes: string[];
  /** The hashes of edits made in git that a version has taken in. They are safe to overwrite. */
  adopted?: string[];
}

/** The answer to `POST /api/v1/login` with `{ machine }`, a name for this machine. */
export interface LoginStart {
  /** Sent as `{ secret }` to `POST /api/v1/login/poll`. */
  secret: string;
  /** Shown in the terminal and on the approval page, so that the person can compare them. */
  code: string;
  url: string;
  pollSeconds: number;
  expiresInSeconds: number;
}

export type LoginPoll = { status: "pending" | "denied" | "expired" } | { status: "approved"; token: string };

/** The answer to `GET /api/v1/me`. `DELETE /api/v1/me/token` revokes the machine token that calls it. */
export interface Identity {
  email: string;
  name: string;
  role: "admin" | "member" | "viewer";
}

/** The answer to `GET /api/v1/briefing?repo=<key>`. Both lists are empty for a repository with no events. */
export interface Briefing {
  /** At most 10, the most breaks first. */
  fragileFiles: { path: string; edits: number; breaks: number }[];
  /** At most 10 lines for CLAUDE.md, the best first. `evidence` is a short sentence. */
  suggestions: { line: string; evidence: string }[];
  /** With `prices=true`. The team's, each model's newest first, for the cost in a turn's summary. */
  prices?: PriceRow[];
}
