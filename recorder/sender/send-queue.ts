import { join } from "node:path";
import * as v from "valibot";
import { repoSchema } from "@/core/events/schema";
import type { MachineReport } from "@/core/machine-report";
import type { Acknowledgement } from "@/core/protocol";
import { attempt } from "../errors";
import { tryLock } from "../machine/pid-lock";
import { recallPolicy } from "../project/policy-store";
import { countLoss } from "../spool/counts";
import { type Queue, readLines } from "../spool/queue";
import { appendToLog, REJECTED_LOG } from "../spool/rolling-log";
import { type Api, hasStatus, OverLimitError, type ServerError } from "./api";
import { Reporter } from "./reporter";

const BATCH_EVENTS = 1000;

const LOCK_MAX_AGE_MS = 60_000;

/** Answers that one line can cause. Any of them may be a proxy's, or a fault that will be mended, so none costs a line. */
const REFUSALS = [400, 403, 413, 422, 500];
/** Bounds the requests to a server that fails on every event. */
const MAX_REFUSED_LINES = 4;

export interface Outcome {
  /** How many events have left the spool. */
  sent: number;
  /** One for each line that was refused on its own, and is now held. */
  refusals: ServerError[];
}

interface Sending {
  api: Api;
  reporter: Reporter;
  refusals: ServerError[];
  toHold: string[];
  hasProbed?: boolean;
}

export function lockQueue(queue: Queue): (() => void) | undefined {
  return tryLock(join(queue.folder, "sender.lock"), LOCK_MAX_AGE_MS);
}

/** Sends a sealed segment and deletes it. Throws, and leaves it as it is, where the server takes no batch at all. */
export async function sendSegment(queue: Queue, segment: string, api: Api): Promise<Outcome> {
  const lines = readLines(segment);
  const whole = lines.filter((line) => attempt((): unknown => JSON.parse(line)) !== undefined);
  const torn = lines.length - whole.length;
  const sending: Sending = { api, reporter: new Reporter(queue), refusals: [], toHold: [] };
  const { reporter, refusals, toHold } = sending;
  for (let start = 0; start < whole.length; start += BATCH_EVENTS) {
    const batch = whole.slice(start, start + BATCH_EVENTS);
    await sendBatch(batch, sending, reporter.prepare(start + batch.length + torn - toHold.length));
  }
  if (!queue.settle(segment, toHold)) return { sent: 0, refusals };
  countLoss("torn", torn);
  return { sent: whole.length - toHold.length, refusals };
}

/** A batch that is refused for what it holds is halved, until the lines at fault stand alone. */
async function sendBatch(lines: string[], sending: Sending, report?: MachineReport): Promise<void> {
  const { api, reporter, refusals, toHold } = sending;
  // Ahead of those that were refused, so that the next try gets further.
  if (refusals.length >= MAX_REFUSED_LINES) return void toHold.splice(-refusals.length, 0, ...lines);
  let acknowledgement: Acknowledgement;
  try {
    acknowledgement = await api.sendEvents(lines, report);
  } catch (error) {
    if (!hasStatus(error, ...REFUSALS)) throw error;
    // If an empty batch fails too, no line is at fault.
    if (!sending.hasProbed) await api.sendEvents([]);
    sending.hasProbed = true;
    // The report may be the cause, and must not hold up an event.
    if (report) return sendBatch(lines, sending);
    if (lines.length > 1) {
      await sendBatch(lines.slice(0, lines.length >> 1), sending);
      return sendBatch(lines.slice(lines.length >> 1), sending);
    }
    if (error instanceof OverLimitError) return setAside(lines[0], error.message);
    refusals.push(error);
    return void toHold.push(...lines);
  }
  reporter.noteSent(report);
  for (const { index, reason } of acknowledgement.rejections) setAside(lines[index], reason);
  for (const unknown of acknowledgement.unknownPolicies) await uploadPolicy(unknown, lines, api);
}

function setAside(line: string | undefined, reason: string): void {
  attempt(() =>
    appendToLog(REJECTED_LOG, `{"reason":${JSON.stringify(reason)},"event":${line ?? "null"}}\n`),
  );
  countLoss("rejected");
}

const judgedSchema = v.object({ repo: repoSchema, branch: v.optional(v.string()), policyHash: v.string() });

/** A failure costs nothing: the server asks again with the next event that this policy judges. */
async function uploadPolicy({ repo, hash }: { repo: string; hash: string }, lines: string[], api: Api) {
  const policy = recallPolicy(hash);
  const event = lines
    .map((line): unknown => JSON.parse(line))
    .filter((value) => v.is(judgedSchema, value))
    .find((judged) => judged.policyHash === hash && judged.repo.key === repo);
  if (policy && event)
    await api.uploadPolicy({ repo: event.repo, branch: event.branch, policy }).catch(() => {});
}
