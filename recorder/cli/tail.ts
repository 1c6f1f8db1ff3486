import { setTimeout as delay } from "node:timers/promises";
import * as v from "valibot";
import { eventSchema, type HookEvent } from "@/core/events/schema";
import { attempt } from "../errors";
import { pausedSince, readPauses } from "../spool/pauses";
import { Queue, readLines } from "../spool/queue";
import { followLog, RECENT_LOG } from "../spool/rolling-log";
import { type Command, readArgs, UsageError } from "./command";
import { hasTerminal, print, printError } from "./terminal";

const POLL_MS = 100;

export const tail: Command = {
  usage: "[--lines N] [--no-follow] [--unsent] [--json]",
  summary: "Follow this machine's events and verdicts, exactly as they are sent, before login too.",
  async run(args) {
    const { values } = readArgs(args, {
      lines: { type: "string", short: "n", default: "20" },
      "no-follow": { type: "boolean" },
      unsent: { type: "boolean" },
      json: { type: "boolean" },
    });
    if (!/^\d+$/.test(values.lines)) throw new UsageError("--lines must be a whole number.");
    const show = (lines: string[]) =>
      lines.flatMap((line) => {
        const event = attempt(() => v.parse(eventSchema, JSON.parse(line)));
        if (!event) return [];
        if (values.json) return [line];
        return event.kind === "usage" && !values.unsent ? [] : [describeEvent(event)];
      });
    if (pausedSince(readPauses()) !== undefined) printError("Recording is paused.");
    if (values.unsent) {
      for (const queue of Queue.all().filter((candidate) => !candidate.isEmpty())) {
        printError(queue.origin ? `Waiting for ${queue.origin}:` : "Waiting until a policy names a server:");
        for (const segment of queue.segments()) print(...show(readLines(segment)));
      }
      return;
    }

    const readNewLines = followLog(RECENT_LOG);
    const readShown = () => show(readNewLines());
    const past = readShown();
    print(...past.slice(Math.max(0, past.length - Number(values.lines))));
    if (values["no-follow"]) return;
    if (hasTerminal()) printError("Waiting for events. Ctrl+C ends this.");
    for (;;) {
      await delay(POLL_MS);
      print(...readShown());
    }
  },
};

function describeEvent({ at, repo, kind, detail, call, outcome }: HookEvent): string {
  const time = new Date(at).toTimeString().slice(0, 8);
  const subject = call ? `${call.tool} ${call.target?.replace(/\s+/g, " ") ?? ""}`.trim() : detail;
  const notes = outcome
    ? [
        outcome.refusedBy && `by ${outcome.refusedBy}`,
        outcome.rule,
        outcome.exitCode !== undefined && `exit ${outcome.exitCode}`,
        outcome.errorClass,
        outcome.durationMs !== undefined && `${outcome.durationMs} ms`,
      ].filter(Boolean)
    : (call?.matches?.map(({ rule, stage }) => `${stage}: ${rule}`) ?? []);
  const columns = [
    time,
    repo.name,
    (outcome?.status ?? kind).padEnd(13),
    subject,
    notes.length > 0 && `[${notes.join(", ")}]`,
  ];
  return columns.filter(Boolean).join("  ").trimEnd();
}
