import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "@/recorder/errors";

const PATIENCE_MS = 300_000;

/** Waits until `read` gives something. */
export async function until<Value>(
  what: string,
  read: () => Value | Promise<Value>,
  pauseMs = 20,
): Promise<NonNullable<Value>> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(pauseMs)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`Gave up waiting until ${what}.`);
}

/** `kill -9`, of a process or of the group `-pid`. Says whether there was one. */
export const kill = (pid: number) => attempt(() => process.kill(pid, "SIGKILL")) ?? false;

/** As a crash of its machine would: at once, and with no chance to tell its children. */
export async function killWithChildren(pid: number): Promise<void> {
  process.kill(pid, "SIGSTOP");
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  const family = [...children.map(Number), pid];
  family.forEach(kill);
  await until("the killed processes are gone", () => !family.some((each) => existsSync(`/proc/${each}`)));
}
