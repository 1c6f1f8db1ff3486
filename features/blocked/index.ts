export { BLOCKED_COLUMNS, blockedQuerySchema, listBlocked } from "./list-blocked";
