import { messageOf } from "../errors";
import { type Login, parseDsn, savedLogins } from "../machine/logins";
import { Queue } from "../spool/queue";
import { Api, ServerError } from "./api";
import { Reporter } from "./reporter";
import { lockQueue, sendSegment } from "./send-queue";
import { noteSendFailure } from "./send-status";

const BACKOFF_MS = { first: 250, max: 20_000, maxRetryAfter: 300_000 } as const;

class Backoff {
  private failures = 0;
  private retryAt = 0;

  isDue(): boolean {
    return performance.now() >= this.retryAt;
  }

  reset(): void {
    this.failures = 0;
  }

  extend(retryAfterMs = 0): void {
    // The jitter keeps a team's machines from all coming back at the same instant.
    const backoffMs =
      Math.min(BACKOFF_MS.first * 2 ** this.failures++, BACKOFF_MS.max) * (0.5 + Math.random() / 2);
    this.retryAt = performance.now() + Math.min(retryAfterMs, BACKOFF_MS.maxRetryAfter) + backoffMs;
  }
}

interface Progress {
  isSending: boolean;
  server: Backoff;
  /** Held lines have their own, so that they slow no other. */
  held: Backoff;
}

/** Sends every queue that has a login, each at its own pace, so that one dead server holds up no other. */
export class BackgroundSender {
  /** By token, so that a new login does not inherit the old one's backoff. */
  private readonly progress = new Map<string, Progress>();
  /** From `HOOKLINE_DSN`. These stay in memory. */
  private readonly lentLogins = new Map<string, Login>();

  lend(dsn: string | undefined): void {
    const login = parseDsn(dsn);
    if (login) this.lentLogins.set(login.origin, login);
  }

  /** Starts whatever is due, and says whether anything that could be sent is waiting. */
  tick(): boolean {
    let hasWork = false;
    for (const queue of Queue.all().filter((candidate) => !candidate.isEmpty())) {
      const login = [...this.lentLogins.values(), ...savedLogins()].find(
        ({ origin }) => origin === queue.origin,
      );
      if (!login) continue;
      hasWork = true;
      const progress = this.progressOf(login);
      const isDue = progress.server.isDue() && (progress.held.isDue() || !queue.fresh.isEmpty());
      if (!progress.isSending && isDue) void send(queue, login, progress);
    }
    return hasWork;
  }

  reportChanges(): void {
    for (const login of savedLogins())
      if (this.progressOf(login).server.isDue())
        new Reporter(Queue.forServer(login.origin)).sendIfChanged(new Api(login)).catch(() => {});
  }

  private progressOf({ origin, token }: Login): Progress {
    const key = `${origin} ${token}`;
    const progress = this.progress.get(key) ?? {
      isSending: false,
      server: new Backoff(),
      held: new Backoff(),
    };
    this.progress.set(key, progress);
    return progress;
  }
}

async function send(queue: Queue, login: Login, progress: Progress): Promise<void> {
  const release = lockQueue(queue);
  if (!release) return;
  progress.isSending = true;
  const api = new Api(login);
  async function sendPaced(segment: string | undefined, backoff: Backoff): Promise<void> {
    if (!segment) return;
    const { sent, refusals } = await sendSegment(queue, segment, api);
    const [refusal] = refusals;
    if (refusal && sent === 0) backoff.extend();
    else backoff.reset();
    if (refusal) noteSendFailure(queue, { message: refusal.message, status: refusal.status });
    else if (queue.held.isEmpty()) noteSendFailure(queue, undefined);
  }
  try {
    // What arrives meanwhile waits for the next tick, and goes as one batch.
    do await sendPaced(queue.nextFreshSegment(), progress.server);
    while (progress.server.isDue() && queue.fresh.sealedSegments().length > 0);
    if (progress.held.isDue()) await sendPaced(queue.held.nextSegment(), progress.held);
  } catch (error) {
    const { status, retryAfterMs } = error instanceof ServerError ? error : {};
    progress.server.extend(retryAfterMs);
    noteSendFailure(queue, { message: messageOf(error), status });
  } finally {
    release();
    progress.isSending = false;
  }
}
