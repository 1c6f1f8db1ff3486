export { blockedList } from "./list-blocked";
