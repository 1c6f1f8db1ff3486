import type { IncomingHttpHeaders } from "node:http";
import * as v from "valibot";
import type { Format } from "./topics";

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

export interface Attempt {
  /** `drop` gives up on this message, and `stop` on the webhook. */
  next: "done" | "retry" | "drop" | "stop";
  error?: string;
  /** How long the receiver asked to be left alone. */
  waitSeconds?: number;
}

const MAX_WAIT_SECONDS = 24 * 3600;

const discordLimitSchema = v.pipe(v.string(), v.parseJson(), v.object({ retry_after: v.number() }));

export function readAnswer(format: Format, answer: Answer): Attempt {
  const { status, text } = answer;
  const waitSeconds = readWait(answer);
  if (status >= 200 && status < 300) return { next: "done", waitSeconds };
  // Slack names its reason in one word. Nothing else of a body is shown: it could be anything.
  const reason = format === "slack" && /^[a-z_]{1,40}$/.test(text) ? ` (${text})` : "";
  const error = `It answered ${status}${reason}.`;
  if (status >= 300 && status < 400) return { next: "drop", error: `${error} Redirects are not followed.` };
  // Slack and Discord both ask that a webhook which is gone or forbidden not be tried again.
  const isGone = status === 410 || (format !== "generic" && [401, 403, 404].includes(status));
  if (isGone) return { next: "stop", error };
  return { next: [400, 413, 422].includes(status) ? "drop" : "retry", error, waitSeconds };
}

function readWait({ status, headers, text }: Answer): number {
  const retryAfter = headers["retry-after"] ?? "";
  const limit = v.safeParse(discordLimitSchema, text);
  const waits = [
    Number(retryAfter) || (retryAfter.endsWith("GMT") ? (Date.parse(retryAfter) - Date.now()) / 1000 : 0),
    status === 429 && limit.success ? limit.output.retry_after : 0,
    headers["x-ratelimit-remaining"] === "0" ? Number(headers["x-ratelimit-reset-after"]) : 0,
  ];
  return Math.min(Math.max(0, ...waits.map((seconds) => seconds || 0)), MAX_WAIT_SECONDS);
}
