import { createInterface } from "node:readline/promises";

let prose: NodeJS.WriteStream = process.stdout;

/** For a command that speaks as it goes. With `--json` that moves to stderr, and stdout holds only the result. */
export function keepStdoutForJson(asJson: boolean | undefined): void {
  if (asJson) prose = process.stderr;
}

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true && process.stdout.isTTY === true;
}

/** Commands, policies and a server's words may hold escape sequences, which must not reach the terminal. */
function harmless(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");
}

export function print(...lines: string[]): void {
  for (const line of lines) prose.write(`${harmless(line)}\n`);
}

export function printError(line: string): void {
  process.stderr.write(`${harmless(line)}\n`);
}

/** Prints a command's result for a script or for a person. */
export function report(asJson: boolean | undefined, result: object, lines: string[] = []): void {
  if (asJson) process.stdout.write(`${harmless(JSON.stringify(result, null, 2))}\n`);
  else print(...lines);
}

/** Without a terminal the answer is no. */
export async function confirm(question: string): Promise<boolean> {
  if (!hasTerminal()) return false;
  const terminal = createInterface({ input: process.stdin, output: prose });
  try {
    return /^y(?:es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
