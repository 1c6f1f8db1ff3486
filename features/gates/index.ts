export { gateList } from "./list-gates";
