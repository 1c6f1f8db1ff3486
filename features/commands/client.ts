export { CommandsView } from "./commands-view";
export { TopCommands } from "./top-commands";
