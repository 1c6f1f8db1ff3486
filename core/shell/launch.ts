import type { Language } from "./code/tokens";
import type { Word } from "./word";

/** Something that a command goes on to run. */
export type Launch = (
  | { kind: "command"; words: readonly Word[] }
  | { kind: "shell"; script: Word; name?: Word; sharesScope?: boolean; flags?: string }
  | { kind: "code"; script: Word; language: Language | undefined }
) & {
  /** Variables that it adds to the environment. */
  env?: readonly Word[];
  /** The script's arguments. A shell's `name` is its `$0`. */
  parameters?: readonly Word[];
  folder?: Word;
  /** It does not get the launching command's input. */
  takesNoInput?: boolean;
  /** The launching command has work of its own, as `find` has. */
  isAside?: boolean;
};
