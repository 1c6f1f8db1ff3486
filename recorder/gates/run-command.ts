import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Execution } from "@/core/gates";
import { attempt, messageOf } from "../errors";

/** Of a longer output, this much of the start and of the end is kept. */
const KEPT_LENGTH = 200_000;
const GRACE_MS = 1000;
const DRAIN_MS = 500;

/**
 * Runs `$1` beside a watcher that kills their process group once its input closes. That happens however this
 * process ends, even by SIGKILL, so no command outlives its hook.
 */
const WATCHED = `exec 2>&1; { trap '' TERM; read -r _; kill -KILL 0; } <&0 & exec bash -c "$1" </dev/null`;

interface CommandOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
}

/** Runs a line of bash in a process group of its own, and leaves none of that group behind. */
export async function runCommand(line: string, { cwd, env, timeoutMs }: CommandOptions): Promise<Execution> {
  const startedAt = performance.now();
  const child = spawn("bash", ["-c", WATCHED, "bash", line], {
    cwd,
    env,
    detached: true,
    windowsHide: true,
    stdio: ["pipe", "pipe", "ignore"],
  });
  let [start, end] = ["", ""];
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (start.length < KEPT_LENGTH) start += text;
    else end = (end + text).slice(-KEPT_LENGTH);
  });
  const drained = once(child.stdout, "close").catch(() => {});
  const exited = once(child, "exit").then(
    () => child.exitCode ?? 128 + constants.signals[child.signalCode ?? "SIGKILL"],
    (error) => {
      start = messageOf(error);
      return 127;
    },
  );
  const within = <Value>(ms: number, work: Promise<Value>) =>
    Promise.race([work, sleep(ms, undefined, { ref: false })]);

  const exitCode = await within(timeoutMs, exited);
  const durationMs = Math.round(performance.now() - startedAt);
  if (exitCode === undefined && child.pid) {
    const groups = listGroupsBelow(child.pid);
    const signal = (name: string) => groups.forEach((group) => attempt(() => process.kill(-group, name)));
    signal("SIGTERM");
    await within(GRACE_MS, exited);
    signal("SIGKILL");
  }
  child.stdin.destroy();
  // A daemon that has left the group may hold the pipe for ever.
  await within(DRAIN_MS, drained);
  child.stdout.destroy();
  child.unref();
  return { exitCode, output: start + end, durationMs };
}

/** A leader's group, and those that its descendants have started, as `timeout` and browsers' drivers do. */
function listGroupsBelow(leader: number): number[] {
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=,ppid=,pgid="], {
    encoding: "utf8",
    timeout: DRAIN_MS,
  });
  const rows = (stdout ?? "").split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const family = new Set([leader]);
  for (const parent of family)
    for (const [pid, ppid, group] of rows) if (pid && (ppid === parent || group === parent)) family.add(pid);
  return [...family].filter((pid) => pid === leader || rows.some(([, , group]) => group === pid));
}
