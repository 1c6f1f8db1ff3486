import type { HookEvent } from "@/core/events/schema";
import { messageOf } from "../errors";
import { findLogin, type Login } from "../machine/logins";
import type { Project } from "../project/project";
import { flushQueue } from "../sender/flush";
import { type Queue, SPOOL_LIMITS } from "../spool/queue";
import { queueOf } from "../spool/spool-events";

const BATCH_CHARACTERS = 256 * 1024;
/** Reading pauses here to send, so that live events do not wait long behind an import. */
const SEND_AT_BYTES = SPOOL_LIMITS.queueBytes / 8;
/** Where nothing can be sent, an import stops here and leaves the rest of the spool to live events. */
const STOP_AT_BYTES = SPOOL_LIMITS.queueBytes * 0.75;

/** Takes an import's events to the spool and on to the server. It never drops one: it throws instead. */
export class Delivery {
  readonly queue: Queue;
  readonly login: Login | undefined;
  /** Why the server did not take the events, the last time that it was tried. */
  failure: string | undefined;
  private lines = "";

  constructor(project: Project) {
    this.queue = queueOf(project);
    this.login = findLogin(project.origin);
  }

  /** Says whether it is time to call `spool`. */
  add(event: HookEvent): boolean {
    this.lines += `${JSON.stringify(event)}\n`;
    return this.lines.length >= BATCH_CHARACTERS;
  }

  async spool(): Promise<void> {
    if (this.lines === "") return;
    const isSendDue = this.login && this.queue.bytes() >= (this.failure ? STOP_AT_BYTES : SEND_AT_BYTES);
    if (isSendDue) await this.send();
    if (this.queue.bytes() >= STOP_AT_BYTES)
      throw new Error(
        "The import stopped early, since the spool is nearly full. Once it is sent, import again.",
      );
    this.queue.append(this.lines);
    this.lines = "";
  }

  async send(): Promise<void> {
    if (this.login) this.failure = await flushQueue(this.queue, this.login).then(() => undefined, messageOf);
  }
}
