import type * as childProcess from "node:child_process";

/** Loading this module takes a noticeable part of a one-shot hook, and few hooks start a process. */
export function loadChildProcess(): typeof childProcess {
  return require("node:child_process") as typeof childProcess;
}

/** All that a process of ours needs from the environment. The rest may hold the agent's keys. */
export function baseEnvironment(): Record<string, string | undefined> {
  const { PATH, HOME, USERPROFILE, SystemRoot } = process.env;
  return { PATH, HOME, USERPROFILE, SystemRoot };
}
