import { renameSync } from "node:fs";
import { join } from "node:path";
import { digest, type OpenCall, type SessionMemory } from "@/core/claude-code";
import { attempt } from "../errors";
import { claimFile, listFolder, readText, remove, statOf, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";

const SESSIONS_FOLDER = privatePath("sessions");
const CLAIM_WRITE_MS = 50;

/**
 * What one session's hooks tell each other: a file for each call, named for whether it has an outcome.
 * It is on disk because any hook may be answered by another process than the last. No method throws.
 */
export class SessionState implements SessionMemory {
  private readonly folder: string;

  constructor(session: string) {
    this.folder = join(SESSIONS_FOLDER, toFileName(session));
  }

  find(toolUseId: string): OpenCall | "closed" | undefined {
    if (statOf(this.pathOf(toolUseId, "closed"))) return "closed";
    return readCall(this.pathOf(toolUseId, "open"));
  }

  /** How a call began, even if another install has recorded its outcome. */
  findStart(toolUseId: string): OpenCall | undefined {
    return readCall(this.pathOf(toolUseId, "open")) ?? readCall(this.pathOf(toolUseId, "closed"));
  }

  listOpen(): OpenCall[] {
    const names = attempt(() => listFolder(this.folder)) ?? [];
    return names
      .filter((name) => name.endsWith(".open"))
      .flatMap((name) => readCall(join(this.folder, name)) ?? []);
  }

  /** Opens a call for an install, unless another install that got the same payload has done so. */
  open(call: OpenCall, install: string): "opened" | "taken" {
    const { id } = call.start.call;
    const text = JSON.stringify({ ...call, install });
    const closed = this.pathOf(id, "closed");
    const path = statOf(closed) ? closed : this.pathOf(id, "open");
    if (attempt(() => claimFile(path, text)) !== false) return "opened";
    // The same install comes twice when its resident process died before answering.
    return (readClaim(path)?.install ?? install) === install ? "opened" : "taken";
  }

  update(call: OpenCall): void {
    attempt(() => writePrivate(this.pathOf(call.start.call.id, "open"), JSON.stringify(call)));
  }

  close(toolUseId: string): void {
    const closed = this.pathOf(toolUseId, "closed");
    try {
      renameSync(this.pathOf(toolUseId, "open"), closed);
    } catch {
      attempt(() => claimFile(closed));
    }
  }

  /** True the first time that it is asked about a subject, and whenever that cannot be written down. */
  isFirstMention(subject: string): boolean {
    return attempt(() => claimFile(join(this.folder, `${digest(subject)}.told`))) ?? true;
  }

  /** Whether this run of the hook is the first to record a step. One run may ask twice, once on each path. */
  isFirstRun(stepId: string, launch: string): boolean {
    return this.claim(`${stepId}.step`, launch) ?? false;
  }

  /** Whether an occasion is this install's, as the first to ask. Any install's where that cannot be written down. */
  isOwner(occasion: string, install: string): boolean {
    return this.claim(`${occasion}.owner`, install) ?? true;
  }

  forget(): void {
    attempt(() => remove(this.folder));
  }

  private claim(name: string, claimant: string): boolean | undefined {
    const path = join(this.folder, name);
    return attempt(() => claimFile(path, claimant) || readText(path) === claimant);
  }

  private pathOf(toolUseId: string, state: "open" | "closed"): string {
    return join(this.folder, `${toFileName(toolUseId)}.${state}`);
  }
}

function toFileName(id: string): string {
  return /^[\w-]{1,100}$/.test(id) ? id : digest(id);
}

/** A file is empty for an instant after it is made, and for good if its maker was killed or the disk was full. */
function readClaim(path: string) {
  const claim = readCall(path);
  if (claim) return claim;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, CLAIM_WRITE_MS);
  return readCall(path);
}

function readCall(path: string): (OpenCall & { install: string }) | undefined {
  return attempt(() => JSON.parse(readText(path) ?? "") as OpenCall & { install: string });
}
