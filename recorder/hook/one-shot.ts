import { readSync, writeSync } from "node:fs";
import { attempt } from "../errors";
import { findLogin } from "../machine/logins";
import { reachesPerson } from "../notify/choices";
import { noteHook } from "../resident/note-hook";
import { startResident } from "../resident/start-resident";
import { queueOf } from "../spool/spool-events";
import { listUsageRequests } from "../usage/requests";
import { saveCodeCache } from "./code-cache";
import { handleHook } from "./handle-hook";
import { type Hook, type HookEnv, readHookInput } from "./read-hook";

/** Far past any input of Claude Code's. The largest hold a whole edited file. */
const MAX_INPUT_BYTES = 64 * 1024 * 1024;

/** Within the hook's own timeout of 10 s. */
const FINAL_FLUSH_MS = 6000;
/** The part of it that reading transcripts may take. */
const FINAL_USAGE_MS = 2500;

/** Answers one hook in this process, and starts the resident process for the next. */
export async function runOneShot(): Promise<void> {
  const input = attempt(readInput) ?? "";
  const env: HookEnv = process.env as HookEnv;
  const hook = readHookInput(input, env);
  if (!hook) return noteHook(input, hook, 0);
  let answer = handleHook(hook);
  if (hook.due) answer = await (await import("../gates/run-gates")).runGates(hook, hook.due, answer);
  if (hook.stop) (await import("./spool-stop")).spoolStop(hook, answer);
  if (reachesPerson(hook.payload))
    answer = await (await import("../notify/reach-person")).reachPerson(hook, answer);
  if (answer) writeSync(1, `${answer}\n`);
  noteHook(input, hook, process.uptime() * 1000);
  // Judging a command runs the most code, so it makes the best cache.
  if (hook.payload.tool_name === "Bash") saveCodeCache();
  const isLast = hook.needsOwnProcess && hook.payload.hook_event_name === "SessionEnd";
  if (isLast) await flushAtEnd(hook).catch(() => {});

  // Where it may not answer hooks, the resident process is still what sends the spool and reads usage.
  const isWanted =
    process.env.HOOKLINE_RESIDENT !== "0" ||
    findLogin(hook.project.origin) !== undefined ||
    (!hook.payload.tool_name && listUsageRequests().length > 0);
  if (isWanted && !isLast) attempt(() => startResident(Number(process.env.HOOKLINE_FAILED_PID)));
}

function readInput(): string {
  const chunks: Buffer[] = [];
  for (let bytes = 0; bytes <= MAX_INPUT_BYTES;) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = readSync(0, chunk);
    if (length === 0) return Buffer.concat(chunks).toString();
    chunks.push(length === chunk.length ? chunk : Buffer.from(chunk.subarray(0, length)));
    bytes += length;
  }
  return "";
}

async function flushAtEnd({ project }: Hook): Promise<void> {
  const login = findLogin(project.origin);
  const { flushQueue } = await import("../sender/flush");
  const { collectUsage } = await import("../usage/collect-usage");
  const deadline = AbortSignal.timeout(FINAL_FLUSH_MS);
  await collectUsage(AbortSignal.timeout(FINAL_USAGE_MS));
  if (login) await flushQueue(queueOf(project), login, deadline);
}
