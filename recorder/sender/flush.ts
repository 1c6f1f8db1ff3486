import { setTimeout as delay } from "node:timers/promises";
import type { Login } from "../machine/logins";
import type { Queue } from "../spool/queue";
import { Api } from "./api";
import { lockQueue, sendSegment } from "./send-queue";

/** Long enough for a background sender to finish a batch. */
const LOCK_TRIES = 40;
const LOCK_PAUSE_MS = 50;

/** Sends a whole queue now, and gives the number of events sent. Throws where the server does not take them. */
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
    while (!queue.isEmpty()) total += await sendSegment(queue, api);
    return total;
  } finally {
    release?.();
  }
}
