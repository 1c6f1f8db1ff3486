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
import { type Api, hasStatus, type ServerError } from "./api";
import { Reporter } from "./reporter";

const BATCH_EVENTS = 1000;

const LOCK_MAX_AGE_MS = 60_000;

/** Answers that say a line is malformed or too large. */
const NEVER_TAKEN = [400, 413, 422];
/** A firewall's rule or a fault of the server's may be mended, so such a line is kept. */
const MAY_PASS = [403, 500];
/** Bounds the requests to a server that fails on every event. */
const MAX_FAILED_LINES = 4;

/** What goes to the back of the queue, where it holds up nothing. */
interface Postponed {
  lines: string[];
  error?: ServerError;
}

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
  const postponed: Postponed = { lines: [] };
  for (let start = 0; start < whole.length; start += BATCH_EVENTS) {
    const batch = whole.slice(start, start + BATCH_EVENTS);
    const report = reporter.prepare(start + batch.length + lines.length - whole.length);
    await sendBatch(batch, api, postponed, report);
    reporter.noteSent(report);
  }
  if (postponed.error) queue.append(`${postponed.lines.join("\n")}\n`);
  remove(segment);
  countLoss("torn", lines.length - whole.length);
  if (postponed.error) throw postponed.error;
  return whole.length;
}

/** A batch that is refused for what it holds is halved, until the lines at fault stand alone. */
async function sendBatch(
  lines: string[],
  api: Api,
  postponed: Postponed,
  report?: MachineReport,
): Promise<void> {
  // Ahead of those that failed, so that the next try gets further.
  if (postponed.lines.length >= MAX_FAILED_LINES) return void postponed.lines.unshift(...lines);
  let acknowledgement: Acknowledgement;
  try {
    acknowledgement = await api.sendEvents(lines, report);
  } catch (error) {
    if (!hasStatus(error, ...NEVER_TAKEN, ...MAY_PASS)) throw error;
    // If an empty batch fails too, no line is at fault.
    await api.sendEvents([]);
    // The report may be the cause, and must not cost an event.
    if (report) return sendBatch(lines, api, postponed);
    if (lines.length > 1) {
      await sendBatch(lines.slice(0, lines.length >> 1), api, postponed);
      return sendBatch(lines.slice(lines.length >> 1), api, postponed);
    }
    if (NEVER_TAKEN.includes(error.status ?? 0)) return setAside(lines[0], error.message);
    postponed.error = error;
    return void postponed.lines.push(...lines);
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
