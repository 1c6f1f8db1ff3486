import { join } from "node:path";
import * as v from "valibot";
import { digest } from "@/core/claude-code";
import { attempt } from "../errors";
import { listFolder, readJson, remove, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";

/**
 * What a session's gates remember, as small files of JSON. It outlasts the session's end, so that resuming
 * clears no finding. No method throws.
 */
export class GateMemory {
  private readonly folder: string;

  constructor(session: string) {
    this.folder = privatePath("gates", digest(session));
  }

  read<Schema extends v.GenericSchema>(name: string, schema: Schema) {
    return readJson(join(this.folder, name), schema);
  }

  /** Says whether it is written. */
  write(name: string, value: unknown): boolean {
    return attempt(() => writePrivate(join(this.folder, name), JSON.stringify(value)) ?? true) ?? false;
  }

  forget(name: string): void {
    attempt(() => remove(join(this.folder, name)));
  }

  /** The names of what is still open: critical findings and failed edits, of one gate or of all. */
  listOpen(gateId?: string): string[] {
    const prefix = gateId === undefined ? "open-" : `open-${digest(gateId)}`;
    return attempt(() => listFolder(this.folder).filter((name) => name.startsWith(prefix))) ?? [];
  }
}

export function nameOpen(gateId: string, subject: string): string {
  return `open-${digest(gateId)}-${digest(subject)}`;
}
