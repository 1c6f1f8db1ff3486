import { globalValues, readOptions, textsOf, toolOf, type Command, type Options } from "../shell";

/** One tool's harmful subcommands. */
export interface Verbs {
  /** Tested on its operands, joined by spaces, with a space after the last. */
  harmful: RegExp | ((operands: string, options: Options) => boolean);
  /** Its options that take a value, beside the global ones. */
  values?: string;
  /** Options that make it a rehearsal. */
  dryRun?: string;
}

/** No tool needs more operands than this to say what it does. */
const MAX_OPERANDS = 24;
const MAX_OPERAND_LENGTH = 200;

export function hasHarmfulVerb(command: Command, findVerbs: (tool: string) => Verbs | undefined): boolean {
  const tool = toolOf(command.program);
  const verbs = findVerbs(tool);
  if (!verbs) return false;
  const { harmful, values = "", dryRun = "" } = verbs;
  const options = readOptions(command.args, {
    values: `${globalValues(tool) ?? ""} ${values}`,
    hasLongSingleDash: tool === "terraform",
  });
  if (
    options.isOn(`--dry-run --dryrun ${dryRun}`) ||
    options.flags.some(({ name, value }) => name === "-h" && !value)
  )
    return false;
  const words = textsOf(options.operands.slice(0, MAX_OPERANDS)).map(
    (text) => `${text.slice(0, MAX_OPERAND_LENGTH)} `,
  );
  if (words[0] === "help " || words.at(-1) === "help ") return false;
  return harmful instanceof RegExp ? harmful.test(words.join("")) : harmful(words.join(""), options);
}
