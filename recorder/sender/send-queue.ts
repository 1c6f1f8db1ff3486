import { join } from "node:path";
import * as v from "valibot";
import { repoSchema } from "@/core/events/schema";
import type { MachineReport } from "@/core/machine-report";
import type { Acknowledgement } from "@/core/protocol";
import { attempt } from "../errors";
import { remove } from "../machine/files";
import { tryLock } from "../machine/pid-lock";
import { recallPolicy } from "../project/policy-store";
import { countLoss } from "../spool/counts";
import { type Queue, readLines } from "../spool/queue";
import { appendToLog, REJECTED_LOG } from "../spool/rolling-log";
import { type Api, hasStatus } from "./api";
import { Reporter } from "./reporter";

const BATCH_EVENTS = 1000;

const LOCK_MAX_AGE_MS = 60_000;

export function lockQueue(queue: Queue): (() => void) | undefined {
  return tryLock(join(queue.folder, "sender.lock"), LOCK_MAX_AGE_MS);
}

/** Sends the oldest segment and deletes it. Gives the number of events sent. */
export async function sendSegment(queue: Queue, api: Api): Promise<number> {
  const segment = queue.nextSegment();
  if (!segment) return 0;
  const lines = readLines(segment);
  const whole = lines.filter((line) => attempt((): unknown => JSON.parse(line)) !== undefined);
  const reporter = new Reporter(queue);
  for (let start = 0; start < whole.length; start += BATCH_EVENTS) {
    const batch = whole.slice(start, start + BATCH_EVENTS);
    const report = reporter.prepare(start + batch.length + lines.length - whole.length);
    await sendBatch(batch, api, report);
    reporter.noteSent(report);
  }
  remove(segment);
  countLoss("torn", lines.length - whole.length);
  return whole.length;
}

async function sendBatch(lines: string[], api: Api, report?: MachineReport): Promise<void> {
  let acknowledgement: Acknowledgement;
  try {
    acknowledgement = await api.sendEvents(lines, report);
  } catch (error) {
    if (!hasStatus(error, 413)) throw error;
    // The report may be what made it too large, and must not cost an event.
    if (report) return sendBatch(lines, api);
    if (lines.length === 1) return setAside(lines[0], "It is too large for the server.");
    await sendBatch(lines.slice(0, lines.length >> 1), api);
    return sendBatch(lines.slice(lines.length >> 1), api);
  }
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
