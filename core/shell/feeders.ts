import type { Command } from "./command";
import type { Word } from "./word";

/** Whether a word holds the output of such a command, however many pipes and substitutions it came through. */
export function isFedBy(word: Word, isSource: (command: Command) => boolean): boolean {
  const reached = new Set(word.feeders);
  for (const command of reached) {
    if (isSource(command)) return true;
    for (const feeder of command.stdin?.feeders ?? []) reached.add(feeder);
  }
  return false;
}
