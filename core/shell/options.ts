import { isAmong } from "./tables";
import { literal, sliceWord, type Word } from "./word";

export interface OptionSyntax {
  /** The options that take a value: `"-u --user"`. */
  values?: string;
  /** Short options whose value, if any, is attached: sed's `-i.bak`. */
  attached?: string;
  /** Options that take two values, of which the second is kept: jq's `--arg name value`. */
  pairs?: string;
  /** `-name` is one option, not four. */
  hasLongSingleDash?: boolean;
  /** Everything from the first operand on is an operand, as with `sudo`. */
  stopsAtOperand?: boolean;
}

/** A program's arguments as it would read them. Names are given as a list: `has("-f --force")`. */
export class Options {
  readonly flags: { name: string; value?: Word }[] = [];
  readonly operands: Word[] = [];
  /** How many operands came before `--`, if there was one. */
  dashesAt: number | undefined;

  has(names: string): boolean {
    return this.flags.some(({ name }) => isAmong(name, names));
  }

  /** Given, and not as `--name=false`. */
  isOn(names: string): boolean {
    return this.has(names) && !/^(?:false|0|none)$/i.test(this.value(names)?.text ?? "");
  }

  values(names: string): Word[] {
    return this.flags.flatMap(({ name, value }) => (value && isAmong(name, names) ? [value] : []));
  }

  value(names: string): Word | undefined {
    return this.values(names).at(-1);
  }
}

export function readOptions(args: readonly Word[], syntax: OptionSyntax = {}): Options {
  const { values = "", attached = "", pairs = "" } = syntax;
  const options = new Options();
  let at = 0;
  const takeValue = () => args[at++] ?? literal("");

  const readBundle = (word: Word) => {
    for (let index = 1; index < Math.min(word.text.length, MAX_BUNDLE); index++) {
      const name = `-${word.text[index]}`;
      const hasRest = index + 1 < word.text.length;
      const rest = () => sliceWord(word, index + (word.text[index + 1] === "=" ? 2 : 1));
      if (isAmong(name, values)) return options.flags.push({ name, value: hasRest ? rest() : takeValue() });
      if (isAmong(name, attached)) return options.flags.push({ name, value: rest() });
      options.flags.push({ name });
    }
    return undefined;
  };

  const readLong = (word: Word) => {
    const equals = word.text.indexOf("=");
    const name = equals < 0 ? word.text : word.text.slice(0, equals);
    if (isAmong(name, pairs)) at++;
    if (equals >= 0) options.flags.push({ name, value: sliceWord(word, equals + 1) });
    else if (isAmong(name, values) || isAmong(name, pairs)) options.flags.push({ name, value: takeValue() });
    else options.flags.push({ name });
  };

  while (at < args.length) {
    const word = takeValue();
    const { text } = word;
    const isPastOptions =
      options.dashesAt !== undefined || (syntax.stopsAtOperand && options.operands.length > 0);
    if (isPastOptions || text.length < 2 || !text.startsWith("-")) options.operands.push(word);
    else if (text === "--") options.dashesAt = options.operands.length;
    else if (text.startsWith("--") || syntax.hasLongSingleDash || isAmong(text, values)) readLong(word);
    else readBundle(word);
  }
  return options;
}

/** Past this many letters, a word that starts with a dash is text. */
const MAX_BUNDLE = 32;
