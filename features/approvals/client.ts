export { ApprovalList } from "./approval-list";
export { ApprovalView } from "./approval-view";
export { WaitingLink } from "./waiting-link";
