export { SessionView } from "./session-view";
export { SessionsView } from "./sessions-view";
