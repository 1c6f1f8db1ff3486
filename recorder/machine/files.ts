import { isUtf8 } from "node:buffer";
import { chmodSync, mkdirSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { type Stats, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as v from "valibot";
import { attempt, hasCode } from "../errors";

/** Undefined where there is no such file. Any other failure is thrown. */
function ifPresent<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

export function readText(path: string): string | undefined {
  return ifPresent(() => readFileSync(path, "utf8"));
}

/** Whether a file would lose nothing by being read as text and written back. */
export function isEditable(path: string): boolean {
  return ifPresent(() => isUtf8(readFileSync(path))) ?? true;
}

export function listFolder(path: string): string[] {
  return ifPresent(() => readdirSync(path).sort()) ?? [];
}

export function statOf(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}

/** Milliseconds since a file changed, or 0 if there is none. A clock that was set back makes it old too. */
export function ageOf(path: string): number {
  return Math.abs(Date.now() - (statOf(path)?.mtimeMs ?? Date.now()));
}

export function realPath(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

/** Reads a file of our own. One that is missing or damaged counts as not there. */
export function readJson<Schema extends v.GenericSchema>(path: string, schema: Schema) {
  return attempt((): v.InferOutput<Schema> => v.parse(schema, JSON.parse(readFileSync(path, "utf8"))));
}

/** Runs a write, first making the file's folder, for its owner alone, if that is what it lacks. */
export function inPrivateFolder<Result>(path: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    if (!hasCode(error, "ENOENT")) throw error;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return write();
  }
}

/** Creates a private file unless it exists, and says which it was. Of several processes, one wins. */
export function claimFile(path: string, text = ""): boolean {
  try {
    inPrivateFolder(path, () => writeFileSync(path, text, { flag: "wx", mode: 0o600 }));
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

export function writePrivate(path: string, text: string | Uint8Array, mode = 0o600): void {
  inPrivateFolder(path, () => replaceFile(path, text, mode));
}

/** Writes a file that people also edit. It keeps its mode, and a symlink stays one. */
export function writeShared(path: string, text: string): void {
  if (readText(path) === text) return;
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(realPath(path), text, statOf(path)?.mode);
}

/** A reader sees the old text or the new, never a part. */
function replaceFile(path: string, text: string | Uint8Array, mode: number | undefined): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}
