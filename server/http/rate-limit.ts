import ipaddr from "ipaddr.js";
import { headers } from "next/headers";
import { hashSecret } from "../auth/secrets";
import { db } from "../database";
import { Refusal } from "../errors";

const WINDOW_SECONDS = 300;

/** At most `max` attempts under this key in five minutes, counted across replicas. */
export interface Limit {
  key: string[];
  max: number;
}

export class TooManyAttempts extends Refusal {
  constructor(waitSeconds: number) {
    const minutes = Math.ceil(waitSeconds / 60);
    super(429, `Too many attempts. Try again in ${minutes === 1 ? "a minute" : `${minutes} minutes`}.`, {
      "retry-after": String(waitSeconds),
    });
  }
}

/** Where the request came from. One IPv6 subscriber has a whole /64, so that counts as one address. */
export async function clientAddress(): Promise<string> {
  // `guardRequests` has replaced this header with the one address that can be believed.
  const text = (await headers()).get("x-forwarded-for") ?? "";
  if (!ipaddr.isValid(text)) return "unknown";
  const bytes = ipaddr.process(text).toByteArray();
  return bytes.slice(0, 8).join(".");
}

// Hashed, since people type passwords into the email field too.
const storedKey = ({ key }: Limit) => hashSecret(JSON.stringify(key));

/**
 * Counts one attempt against each limit in turn, and stops at the first that is spent. So put the narrowest
 * first: what it refuses then uses up none of the wider ones. A refusal never makes the wait longer.
 */
export async function countAttempt(limits: Limit[]): Promise<void> {
  for (const limit of limits) {
    const [{ count, waitSeconds }] = await db().$queryRaw<[{ count: number; waitSeconds: number }]>`
      INSERT INTO rate_limits AS known (key, count, expires_at)
      VALUES (${storedKey(limit)}, 1, now() + make_interval(secs => ${WINDOW_SECONDS}))
      ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN known.expires_at > now() THEN known.count + 1 ELSE 1 END,
        expires_at = CASE WHEN known.expires_at > now() THEN known.expires_at ELSE excluded.expires_at END
      RETURNING count, round(extract(epoch FROM expires_at - now()))::int AS "waitSeconds"`;
    if (count > limit.max) throw new TooManyAttempts(Math.max(1, waitSeconds));
  }
}

/**
 * Limits attempts that throw or give null. Each is counted before it runs and taken back if it succeeds, so
 * that a burst cannot slip in ahead of the first failure.
 */
export async function limitFailures<Result>(
  limits: Limit[],
  attempt: () => Promise<Result>,
): Promise<Result> {
  await countAttempt(limits);
  const result = await attempt();
  if (result === null) return result;
  // One row at a time, so that two of these cannot deadlock.
  for (const limit of limits) {
    await db().rateLimit.updateMany({
      where: { key: storedKey(limit), count: { gt: 0 } },
      data: { count: { decrement: 1 } },
    });
  }
  return result;
}
