import { closeSync, fstatSync, mkdirSync, openSync, renameSync, rmdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { digest } from "@/core/claude-code";
import { attempt, hasCode } from "../errors";
import { ageOf, inPrivateFolder, listFolder, readText, statOf } from "../machine/files";
import { originOf } from "../machine/logins";
import { privatePath } from "../machine/private-folder";

export const SPOOL_LIMITS = { queueBytes: 256 * 1024 * 1024, segmentBytes: 512 * 1024 } as const;

const SPOOL_FOLDER = privatePath("spool");
const OPEN_SEGMENT = "open.jsonl";

/** A sealed segment does not change, and the sender counts a long backlog again and again. */
const sealedCounts = new Map<string, number>();

/**
 * The events that wait for one server, a line each. Hooks append to the open segment with no lock. It is
 * sealed by renaming, and a sealed segment is deleted once the server has acknowledged all of it.
 */
export class Queue {
  private readonly openPath: string;

  private constructor(readonly folder: string) {
    this.openPath = join(folder, OPEN_SEGMENT);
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
    if (this.isOpenSegmentFull()) {
      if (this.isFull()) throw new Error("The spool is full.");
      this.seal();
    }
    // A segment that was sealed meanwhile may have been sent without these lines. The server drops repeats.
    while (!this.appendToOpenSegment(lines));
  }

  isFull(): boolean {
    return this.isOpenSegmentFull() && this.bytes() >= SPOOL_LIMITS.queueBytes;
  }

  isEmpty(): boolean {
    return this.segments().length === 0;
  }

  hasSealedSegment(): boolean {
    return this.sealedSegments().length > 0;
  }

  bytes(): number {
    return this.segments().reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0);
  }

  countEvents(): number {
    const sealed = this.sealedSegments();
    if (sealedCounts.size > sealed.length * 2) sealedCounts.clear();
    for (const path of sealed) if (!sealedCounts.has(path)) sealedCounts.set(path, readLines(path).length);
    return sealed.reduce((sum, path) => sum + (sealedCounts.get(path) ?? 0), readLines(this.openPath).length);
  }

  /** How long ago the oldest segment got its last event. */
  waitedMs(): number {
    const [oldest] = this.segments();
    return oldest ? ageOf(oldest) : 0;
  }

  /** The oldest sealed segment. The open one is sealed only when no other waits, so an outage makes few files. */
  nextSegment(): string | undefined {
    if (this.segments()[0] === this.openPath) this.seal();
    return this.sealedSegments()[0];
  }

  moveTo(other: Queue): void {
    if (this.isEmpty()) return;
    this.seal();
    mkdirSync(other.folder, { recursive: true, mode: 0o700 });
    // A hook may have opened a new segment meanwhile, whose name is that of the other queue's own.
    for (const path of this.sealedSegments()) renameSync(path, join(other.folder, basename(path)));
    attempt(() => rmdirSync(this.folder));
  }

  /** Oldest first: sealed names are times, which sort before the open segment's. */
  segments(): string[] {
    return listFolder(this.folder)
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => join(this.folder, name));
  }

  private sealedSegments(): string[] {
    return this.segments().filter((path) => path !== this.openPath);
  }

  private isOpenSegmentFull(): boolean {
    return (statOf(this.openPath)?.size ?? 0) >= SPOOL_LIMITS.segmentBytes;
  }

  private seal(): void {
    try {
      renameSync(
        this.openPath,
        join(this.folder, `${Date.now()}-${Math.random().toString(36).slice(2)}.jsonl`),
      );
    } catch (error) {
      if (!hasCode(error, "ENOENT")) throw error;
    }
  }

  private appendToOpenSegment(lines: string): boolean {
    const file = inPrivateFolder(this.openPath, () => openSync(this.openPath, "a", 0o600));
    try {
      // The newline ends any line that a crash left torn, which would otherwise spoil ours too.
      writeFileSync(file, `\n${lines}`);
      return fstatSync(file).ino === statOf(this.openPath)?.ino;
    } finally {
      closeSync(file);
    }
  }
}

export function readLines(path: string): string[] {
  return (readText(path) ?? "").split("\n").filter((line) => line !== "");
}
