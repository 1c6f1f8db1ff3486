export { COMMAND_COLUMNS, commandsQuerySchema, listCommands } from "./list-commands";
