export { familyQuerySchema, getFamily } from "./get-family";
export { commandList, serverList, toolList } from "./list-commands";
