export { CommandsView, TopCommands } from "./commands-view";
