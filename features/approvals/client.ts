export { ApprovalList } from "./approval-list";
export { ApprovalView } from "./approval-view";
