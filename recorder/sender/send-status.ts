import { join } from "node:path";
import * as v from "valibot";
import { attempt } from "../errors";
import { readJson, remove, writePrivate } from "../machine/files";
import type { Queue } from "../spool/queue";

const failureSchema = v.object({ message: v.string(), status: v.optional(v.number()) });

export type SendFailure = v.InferOutput<typeof failureSchema>;

const pathOf = (queue: Queue) => join(queue.folder, "failure.json");

/** Keeps why the background sender last failed, for session start and `doctor`. Undefined clears it. */
export function noteSendFailure(queue: Queue, failure: SendFailure | undefined): void {
  attempt(() => (failure ? writePrivate(pathOf(queue), JSON.stringify(failure)) : remove(pathOf(queue))));
}

export function readSendFailure(queue: Queue): SendFailure | undefined {
  const failure = readJson(pathOf(queue), failureSchema);
  return failure && !queue.isEmpty() ? failure : undefined;
}
