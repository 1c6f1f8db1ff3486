export { getSession, sessionParams } from "./get-session";
export { sessionList } from "./list-sessions";
