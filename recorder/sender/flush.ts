import { setTimeout as delay } from "node:timers/promises";
import type { Login } from "../machine/logins";
import type { Queue } from "../spool/queue";
import { Api, hasStatus, ServerError } from "./api";
import { lockQueue, type Outcome, sendSegment } from "./send-queue";

/** Long enough for a background sender to finish a batch. */
const LOCK_TRIES = 40;
const LOCK_PAUSE_MS = 50;
const BUSY = { tries: 5, pauseMs: 1000, maxPauseMs: 60_000 } as const;
/** After so many held lines in a row, the server is taken to refuse them all. */
const MAX_REFUSALS = 100;

/**
 * Sends a whole queue now, and gives the number of events sent. It waits for a busy server, as a CI machine gets no
 * other chance. Throws where the server does not take them.
 */
export async function flushQueue(queue: Queue, login: Login, deadline?: AbortSignal): Promise<number> {
  let release = lockQueue(queue);
  // A sender that keeps the lock may be stuck on a request. Sending beside it repeats events, which is harmless.
  for (let tries = 0; !release && tries < LOCK_TRIES; tries++) {
    await delay(LOCK_PAUSE_MS);
    release = lockQueue(queue);
  }
  try {
    return await sendAll(queue, new Api(login, deadline), deadline);
  } finally {
    release?.();
  }
}

/** Held lines go last, and are tried until each has been refused with nothing sent in between. */
async function sendAll(queue: Queue, api: Api, deadline: AbortSignal | undefined): Promise<number> {
  let total = 0;
  let refusedInARow = 0;
  for (;;) {
    const fresh = queue.nextFreshSegment();
    const segment = fresh ?? queue.held.nextSegment();
    if (!segment) return total;
    const { sent, refusals } = await outwaitBusy(() => sendSegment(queue, segment, api), deadline);
    total += sent;
    refusedInARow = fresh || sent > 0 ? 0 : refusedInARow + refusals.length;
    if (!fresh && refusals[0] && refusedInARow >= Math.min(queue.countEvents(), MAX_REFUSALS))
      throw refusals[0];
  }
}

async function outwaitBusy(
  send: () => Promise<Outcome>,
  deadline: AbortSignal | undefined,
): Promise<Outcome> {
  for (let tries = 1; ; tries++) {
    try {
      return await send();
    } catch (error) {
      const pauseMs = (error instanceof ServerError && error.retryAfterMs) || BUSY.pauseMs * tries;
      if (!hasStatus(error, 429, 503) || tries === BUSY.tries || pauseMs > BUSY.maxPauseMs) throw error;
      await delay(pauseMs, undefined, { signal: deadline });
    }
  }
}
