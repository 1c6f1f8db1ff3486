export { readEndedLine, readRuns } from "./read-runs";
export { foldArgv, spellCommand, splitFlags, type Spellings } from "./spellings";
