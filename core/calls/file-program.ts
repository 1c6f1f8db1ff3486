import type { Place } from "../paths";
import { readOptions, type Command, type FileEffect, type FileUse, type Word } from "../shell";

/** The files that one run of a program reads and changes. */
export type FileProgram = (command: Command, place: Place) => FileUse[];

export function uses(effect: FileEffect, words: readonly Word[]): FileUse[] {
  return words.map((word) => ({ effect, word }));
}

/** A program that does one thing to each operand. `values` are its options that take a value. */
export function onOperands(effect: FileEffect, values = "", outputs = ""): FileProgram {
  return ({ args }) => {
    const options = readOptions(args, { values: `${values} ${outputs}` });
    return [...uses(effect, options.operands), ...uses("write", options.values(outputs))];
  };
}

/** A formatter: it rewrites its operands when given one of these options. */
export function rewritesWith(flags: string, values = ""): FileProgram {
  return ({ args }) => {
    const options = readOptions(args, { values });
    return options.has(flags) ? uses("write", options.operands) : [];
  };
}
