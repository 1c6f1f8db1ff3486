import * as v from "valibot";
import { digest } from "@/core/claude-code";
import type { HookEvent } from "@/core/events/schema";
import { readRow, UsageReader } from "@/core/transcripts";
import { attempt } from "../errors";
import { readJson, remove, statOf, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { openProject, type Project } from "../project/project";
import { spoolEvents } from "../spool/spool-events";
import { originOf } from "../transcripts/origin-of";
import { streamLines } from "../transcripts/stream-lines";
import { withSubagents } from "../transcripts/transcript-files";
import { listUsageRequests, requestSchema, type UsageRequest } from "./requests";

/** The last message may reach the disk after its Stop, so a request is served again until it is this old. */
const WATCH_MS = 5000;
/** By then a message with no `stop_reason` has all the rows that it will get. */
const SETTLE_MS = 1000;
/** Far past the longest answer of a model. Longer lines are tool output. */
const MAX_LINE_BYTES = 4 * 1024 * 1024;
const BATCH_EVENTS = 200;

const markSchema = v.object({ inode: v.number(), offset: v.number() });

/** Spools the usage that hooks have asked for, in steps short enough to answer hooks between. It never throws. */
export async function collectUsage(deadline?: AbortSignal): Promise<void> {
  for (const path of listUsageRequests()) {
    const request = readJson(path, requestSchema);
    const ageMs = request ? Math.abs(Date.now() - request.askedAt) : Infinity;
    if (request) await serve(request, ageMs, deadline).catch(() => {});
    if (deadline?.aborted) return;
    if (ageMs > WATCH_MS) attempt(() => remove(path));
  }
}

async function serve(request: UsageRequest, ageMs: number, deadline?: AbortSignal): Promise<void> {
  const { transcript, agentId, isSessionEnd, askedAt } = request;
  const project = openProject(request.root);
  for (const path of withSubagents(transcript)) {
    const isOwn = agentId ? path.endsWith(`agent-${agentId}.jsonl`) : path === transcript;
    const hasStopped = isSessionEnd || (isOwn && ageMs > SETTLE_MS);
    await readNewRows(path, project, hasStopped ? askedAt : undefined, deadline);
  }
}

/** The offset moves only past what is in the spool. Whatever is read twice has the same ids. */
async function readNewRows(path: string, project: Project, stoppedAt?: number, deadline?: AbortSignal) {
  const stats = statOf(path);
  if (!stats) return;
  const markPath = privatePath("offsets", `${digest(path)}.json`);
  const mark = readJson(markPath, markSchema);
  let offset = mark?.inode === stats.ino && mark.offset <= stats.size ? mark.offset : 0;
  if (offset === stats.size) return;

  const reader = new UsageReader(originOf(path, project));
  const events: HookEvent[] = [];
  const save = () => {
    if (!spoolEvents(project, events.splice(0))) throw new Error("The spool cannot take more.");
    writePrivate(markPath, JSON.stringify({ inode: stats.ino, offset: reader.firstWaitingOffset ?? offset }));
  };
  for await (const { bytes, start, end } of streamLines(path, MAX_LINE_BYTES, offset)) {
    const row = bytes?.includes('"usage"') ? readRow(bytes.toString()) : "other";
    if (typeof row !== "string") events.push(...reader.read(row, start));
    // A line with no newline yet may be half written, so it is read again.
    else if (bytes?.length === end - start) break;
    offset = end;
    if (deadline?.aborted) return save();
    if (events.length >= BATCH_EVENTS) save();
  }
  events.push(...reader.finish(Date.now(), stoppedAt));
  save();
}
