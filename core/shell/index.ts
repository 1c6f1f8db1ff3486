export type { CodeCall, Value } from "./code/evaluate";
export { commandFromArgv, programName, type Command, type FileEffect, type FileUse } from "./command";
export { cutText, ELLIPSIS, isLongText, UNKNOWN } from "./cut-text";
export { isFedBy } from "./feeders";
export { SHELL_MODULES } from "./code/read-code";
export { readFind } from "./find";
export { findInterpreter, findScriptFile, readInterpreterOptions, WINDOWS_SHELLS } from "./interpreters";
export { readOptions, type Options, type OptionSyntax } from "./options";
export { readLine } from "./read-line";
export { applyEdits, findEdits, type LineEdit, type Replacement, typedCommandOf } from "./replace-words";
export { keepEnds, type LineFileUse } from "./scope";
export { shortenUnparsed } from "./shorten-line";
export { asksForHelp, globalValues, readSubcommand, toolOf, type Subcommand } from "./subcommands";
export { defineTable, isAmong } from "./tables";
export {
  isKnown,
  joinWords,
  literal,
  resolveWord,
  sliceWord,
  splitWord,
  textsOf,
  withText,
  type Word,
} from "./word";
export { FOLDER_OPTIONS } from "./wrappers";
