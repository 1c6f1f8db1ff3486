import type { HookEvent } from "@/core/events/schema";
import { readRow, Replay } from "@/core/transcripts";
import { attempt, hasCode, messageOf } from "../errors";
import type { Project } from "../project/project";
import { withoutPaused } from "../spool/pauses";
import { originOf } from "../transcripts/origin-of";
import { type Line, streamLineBatches } from "../transcripts/stream-lines";
import { decodeShortened } from "./decode-shortened";
import type { Delivery } from "./delivery";
import { MAX_LINE_BYTES, type Transcript } from "./find-transcripts";
import { SeenIds } from "./seen-ids";
import { Sweeper } from "./sweeper";

/** Reads transcripts into a delivery, and counts what it meets. */
export class Importer {
  readonly counts = { transcripts: 0, sessions: 0, calls: 0, messages: 0, events: 0 };
  readonly skipped = { damaged: 0, tooLong: 0, otherRows: 0 };
  readonly problems: string[] = [];
  bytesRead = 0;
  private readonly sessions = new Set<string>();
  private readonly seen = new SeenIds();
  private readonly sweeper = new Sweeper();
  private lastCallId: string | undefined;

  constructor(
    private readonly project: Project,
    private readonly delivery: Delivery,
  ) {}

  async read({ path, formerRoot }: Transcript): Promise<void> {
    const replay = new Replay(originOf(path, this.project, formerRoot));
    try {
      for await (const lines of streamLineBatches(path, MAX_LINE_BYTES))
        if (this.add(lines.flatMap((line) => this.readLine(line, replay)))) await this.delivery.spool();
    } catch (error) {
      // Claude Code deletes old transcripts whenever it starts.
      if (!hasCode(error, "ENOENT")) throw error;
      this.problems.push(messageOf(error));
    }
    if (this.add(replay.finish(Date.now()))) await this.delivery.spool();
    this.counts.transcripts++;
  }

  private readLine({ bytes, start, end }: Line, replay: Replay): HookEvent[] {
    this.bytesRead += end - start;
    this.sweeper.beforeLine(end - start);
    if (!bytes) return this.skip("tooLong");
    const line = decodeShortened(bytes);
    if (line.trim() === "") return [];
    const row = readRow(line);
    if (typeof row === "string") return this.skip(row === "other" ? "otherRows" : "damaged");
    return attempt(() => replay.read(row, line.length)) ?? this.skip("damaged");
  }

  private skip(reason: keyof Importer["skipped"]): [] {
    this.skipped[reason]++;
    return [];
  }

  private add(events: HookEvent[]): boolean {
    let isDue = false;
    for (const event of withoutPaused(events).filter(({ id }) => this.seen.add(id))) {
      const { kind, call, session } = event;
      // A call's start, if it has one, comes just before its outcome.
      if (call && call.id !== this.lastCallId) this.counts.calls++;
      this.lastCallId = call?.id;
      if (kind === "usage") this.counts.messages++;
      this.counts.sessions = this.sessions.add(session).size;
      this.counts.events++;
      isDue = this.delivery.add(event);
    }
    return isDue;
  }
}
