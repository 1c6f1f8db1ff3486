import { readFailingLines } from "../claude-code/failing-lines";
import { cleanOutput } from "../claude-code/failure-output";
import { hideLocalPaths } from "../claude-code/local-paths";
import type { Place } from "../paths";
import { redact } from "../redaction";

const MAX_EXCERPT_LENGTH = 3000;
const MAX_LINE_LENGTH = 300;
const LAST_LINES = { count: 10, length: 600 } as const;

const POSITION = /\.\w{1,10}(?::\d|\(\d+,\d|", line \d)/;
const NOT_OURS = /node_modules|site-packages|\(?node:[a-z]/;
/** What a runner says of an assertion below its heading. */
const COMPARISON = /^\s*(?:[-+] )?(?:expected|received|actual|left|right|want|got)\b/i;

export function cutTo(maxLength: number, text: string): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1).toWellFormed()}…` : text;
}

/** What the model is shown of a failed command's output: all of a short one, else its errors and its end. */
export function excerptForModel(output: string, place: Place): string {
  const toRelative = hideLocalPaths(place, "");
  // Cleaning drops very long lines, and one of those may be the only error.
  const cleaned = cleanOutput(output.replace(/^(.{2000}).+/gm, "$1"));
  const lines = cleaned.split("\n").filter((line) => line.trim() !== "");
  const show = (shown: string[]) =>
    redact(toRelative(shown.join("\n")))
      .split("\n")
      .map((line) => cutTo(MAX_LINE_LENGTH, line))
      .join("\n");
  if (cleaned.length <= MAX_EXCERPT_LENGTH) return cutTo(MAX_EXCERPT_LENGTH, show(lines));

  const telling = readFailingLines(lines).filter(
    ({ text, isError }) => isError || COMPARISON.test(text) || (POSITION.test(text) && !NOT_OURS.test(text)),
  );
  const errors = telling.map(({ text }) => text).filter((text, index, all) => text !== all[index - 1]);
  if (errors.length === 0)
    return `…\n${show(lines.slice(-60))
      .slice(2 - MAX_EXCERPT_LENGTH)
      .toWellFormed()}`;
  const end = show(lines.slice(-LAST_LINES.count)).slice(-LAST_LINES.length).toWellFormed();
  return `${cutTo(MAX_EXCERPT_LENGTH - end.length - 3, show(errors.slice(0, 200)))}\n…\n${end}`;
}
