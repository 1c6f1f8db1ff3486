export { BlockedView } from "./blocked-view";
export { TopBlocked } from "./top-blocked";
