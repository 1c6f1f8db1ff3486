import { mkdirSync, renameSync, rmdirSync } from "node:fs";
import { basename, join } from "node:path";
import { digest } from "@/core/claude-code";
import { attempt } from "../errors";
import { ageOf, claimFile, listFolder, readText, remove } from "../machine/files";
import { originOf } from "../machine/logins";
import { privatePath } from "../machine/private-folder";
import { Lane } from "./lane";

export const SPOOL_LIMITS = { queueBytes: 256 * 1024 * 1024 } as const;

const SPOOL_FOLDER = privatePath("spool");

/** A sealed segment does not change, and the sender counts a long backlog again and again. */
const sealedCounts = new Map<string, number>();

/** The events that wait for one server, a line each. */
export class Queue {
  readonly fresh: Lane;
  /** Lines that were refused for a reason that may be mended. Here they hold up no other. */
  readonly held: Lane;
  /** Dates the first of them, since each try writes them anew. */
  private readonly heldSincePath: string;

  private constructor(readonly folder: string) {
    this.fresh = new Lane(folder, "");
    this.held = new Lane(folder, "held-");
    this.heldSincePath = join(folder, "held-since");
  }

  static forServer(origin: string): Queue {
    return new Queue(join(SPOOL_FOLDER, encodeURIComponent(origin)));
  }

  /** Holds a repository's events until its policy names a server. */
  static forUnconnected(root: string): Queue {
    return new Queue(join(SPOOL_FOLDER, `unconnected-${digest(root)}`));
  }

  static all(): Queue[] {
    return listFolder(SPOOL_FOLDER).map((name) => new Queue(join(SPOOL_FOLDER, name)));
  }

  get origin(): string | undefined {
    return originOf(attempt(() => decodeURIComponent(basename(this.folder))));
  }

  /** Throws where the queue is full or cannot be written. */
  append(lines: string): void {
    if (this.fresh.isOpenSegmentFull()) {
      if (this.isFull()) throw new Error("The spool is full.");
      this.fresh.seal();
    }
    this.fresh.append(lines);
  }

  /**
   * Deletes a segment that has been sent, and holds those of its lines that were refused, even at the cap. On a full
   * disk the whole segment is held instead, and the answer is false.
   */
  settle(segment: string, refused: string[]): boolean {
    if (refused.length > 0) {
      attempt(() => claimFile(this.heldSincePath));
      try {
        if (this.held.isOpenSegmentFull()) this.held.seal();
        this.held.append(`${refused.join("\n")}\n`);
      } catch {
        this.held.adopt(segment);
        return false;
      }
    }
    remove(segment);
    if (this.held.isEmpty()) remove(this.heldSincePath);
    return true;
  }

  /** Once held lines alone fill the queue, the open segment is left to fill up, which is how hooks notice the cap. */
  nextFreshSegment(): string | undefined {
    return this.held.bytes() < SPOOL_LIMITS.queueBytes
      ? this.fresh.nextSegment()
      : this.fresh.sealedSegments()[0];
  }

  isFull(): boolean {
    return this.fresh.isOpenSegmentFull() && this.bytes() >= SPOOL_LIMITS.queueBytes;
  }

  isEmpty(): boolean {
    return this.segments().length === 0;
  }

  bytes(): number {
    return this.held.bytes() + this.fresh.bytes();
  }

  countEvents(): number {
    const lanes = [this.held, this.fresh];
    const sealed = lanes.flatMap((lane) => lane.sealedSegments());
    if (sealedCounts.size > sealed.length * 2) sealedCounts.clear();
    for (const path of sealed) if (!sealedCounts.has(path)) sealedCounts.set(path, readLines(path).length);
    const open = lanes.flatMap((lane) => readLines(lane.openPath));
    return sealed.reduce((sum, path) => sum + (sealedCounts.get(path) ?? 0), open.length);
  }

  /** How long ago the oldest segment got its last event, or lines began to be held. */
  waitedMs(): number {
    const paths = this.segments();
    return paths.length > 0 ? Math.max(...[this.heldSincePath, ...paths].map(ageOf)) : 0;
  }

  moveTo(other: Queue): void {
    if (this.isEmpty()) return;
    this.fresh.seal();
    mkdirSync(other.folder, { recursive: true, mode: 0o700 });
    // A hook may have opened a new segment meanwhile, whose name is that of the other queue's own.
    for (const path of this.fresh.sealedSegments()) renameSync(path, join(other.folder, basename(path)));
    attempt(() => rmdirSync(this.folder));
  }

  segments(): string[] {
    return [...this.held.segments(), ...this.fresh.segments()];
  }
}

export function readLines(path: string): string[] {
  return (readText(path) ?? "").split("\n").filter((line) => line !== "");
}
