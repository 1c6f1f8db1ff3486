export { BlockedView, TopBlocked } from "./blocked-view";
