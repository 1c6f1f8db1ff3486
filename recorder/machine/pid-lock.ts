import { attempt } from "../errors";
import { ageOf, claimFile, readText, remove } from "./files";

export function isAlive(pid: number): boolean {
  return pid > 0 && (attempt(() => process.kill(pid, 0)) ?? false);
}

/**
 * Takes a lock that only saves repeated work, and gives what releases it, or undefined if it is held.
 * It lapses with its holder, or after `maxAgeMs`. A lock library would add 23 KB to the recorder.
 */
export function tryLock(path: string, maxAgeMs: number): (() => void) | undefined {
  const holder = attempt(() => readText(path));
  if (ageOf(path) > maxAgeMs || (holder && !isAlive(Number(holder)))) attempt(() => remove(path));
  // On a full disk no lock can be made, and the work goes ahead without one.
  if (attempt(() => claimFile(path, String(process.pid))) === false) return undefined;
  return () => attempt(() => remove(path));
}
