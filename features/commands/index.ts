export { familyQuerySchema, getFamily } from "./get-family";
export { type RunFigures, runFigures, withDurations } from "./run-figures";
export { commandList, serverList, toolList } from "./list-commands";
