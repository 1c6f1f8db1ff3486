import { setTimeout as delay } from "node:timers/promises";
import type { Login } from "../machine/logins";
import type { Queue } from "../spool/queue";
import { Api, hasStatus, ServerError } from "./api";
import { lockQueue, sendSegment } from "./send-queue";

/** Long enough for a background sender to finish a batch. */
const LOCK_TRIES = 40;
const LOCK_PAUSE_MS = 50;
const BUSY = { tries: 5, pauseMs: 1000, maxPauseMs: 60_000 } as const;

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
    const api = new Api(login, deadline);
    let total = 0;
    while (!queue.isEmpty()) total += await outwaitBusy(() => sendSegment(queue, api), deadline);
    return total;
  } finally {
    release?.();
  }
}

async function outwaitBusy(send: () => Promise<number>, deadline: AbortSignal | undefined): Promise<number> {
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
