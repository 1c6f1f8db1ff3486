import { closeSync, fstatSync, openSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasCode } from "../errors";
import { inPrivateFolder, listFolder, statOf } from "../machine/files";

const SEGMENT_BYTES = 512 * 1024;

/**
 * Lines in the order in which they came. Any process appends to the open segment with no lock. It is sealed by
 * renaming, and a sealed segment is deleted once each of its lines is acknowledged or kept elsewhere.
 */
export class Lane {
  readonly openPath: string;

  constructor(
    private readonly folder: string,
    private readonly prefix: "" | "held-",
  ) {
    this.openPath = join(folder, `${prefix}open.jsonl`);
  }

  append(lines: string): void {
    // A segment that was sealed meanwhile may have been sent without these lines. The server drops repeats.
    while (!this.appendToOpenSegment(lines));
  }

  /** Takes over a sealed segment by renaming it, which needs no room on the disk. */
  adopt(segment: string): void {
    this.seal();
    this.seal(segment);
  }

  isEmpty(): boolean {
    return this.segments().length === 0;
  }

  isOpenSegmentFull(): boolean {
    return (statOf(this.openPath)?.size ?? 0) >= SEGMENT_BYTES;
  }

  bytes(): number {
    return this.segments().reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0);
  }

  /** The oldest sealed segment. The open one is sealed only when no other waits, so an outage makes few files. */
  nextSegment(): string | undefined {
    if (this.segments()[0] === this.openPath) this.seal();
    return this.sealedSegments()[0];
  }

  /** Oldest first: sealed names are times, which sort before the open segment's. */
  segments(): string[] {
    return listFolder(this.folder)
      .filter((name) => name.endsWith(".jsonl") && name.startsWith("held-") === (this.prefix === "held-"))
      .map((name) => join(this.folder, name));
  }

  sealedSegments(): string[] {
    return this.segments().filter((path) => path !== this.openPath);
  }

  seal(path = this.openPath): void {
    const name = `${this.prefix}${Date.now()}-${Math.random().toString(36).slice(2)}.jsonl`;
    try {
      renameSync(path, join(this.folder, name));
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
