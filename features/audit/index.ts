export { auditList } from "./list-audit";
