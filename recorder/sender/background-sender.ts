import { messageOf } from "../errors";
import { type Login, parseDsn, savedLogins } from "../machine/logins";
import { Queue } from "../spool/queue";
import { Api, ServerError } from "./api";
import { Reporter } from "./reporter";
import { lockQueue, sendSegment } from "./send-queue";
import { noteSendFailure } from "./send-status";

const BACKOFF_MS = { first: 250, max: 20_000, maxRetryAfter: 300_000 } as const;

interface Progress {
  isSending: boolean;
  failures: number;
  retryAt: number;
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
      if (!progress.isSending && performance.now() >= progress.retryAt) void send(queue, login, progress);
    }
    return hasWork;
  }

  reportChanges(): void {
    for (const login of savedLogins())
      if (performance.now() >= this.progressOf(login).retryAt)
        new Reporter(Queue.forServer(login.origin)).sendIfChanged(new Api(login)).catch(() => {});
  }

  private progressOf({ origin, token }: Login): Progress {
    const key = `${origin} ${token}`;
    const progress = this.progress.get(key) ?? { isSending: false, failures: 0, retryAt: 0 };
    this.progress.set(key, progress);
    return progress;
  }
}

async function send(queue: Queue, login: Login, progress: Progress): Promise<void> {
  const release = lockQueue(queue);
  if (!release) return;
  progress.isSending = true;
  try {
    const api = new Api(login);
    // What arrives meanwhile waits for the next tick, and goes as one batch.
    do await sendSegment(queue, api);
    while (queue.hasSealedSegment());
    progress.failures = 0;
    noteSendFailure(queue, undefined);
  } catch (error) {
    const { status, retryAfterMs = 0 } = error instanceof ServerError ? error : {};
    // The jitter keeps a team's machines from all coming back at the same instant.
    const backoffMs =
      Math.min(BACKOFF_MS.first * 2 ** progress.failures++, BACKOFF_MS.max) * (0.5 + Math.random() / 2);
    progress.retryAt = performance.now() + Math.min(retryAfterMs, BACKOFF_MS.maxRetryAfter) + backoffMs;
    noteSendFailure(queue, { message: messageOf(error), status });
  } finally {
    release();
    progress.isSending = false;
  }
}
