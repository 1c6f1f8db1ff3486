export { decideApproval, decisionSchema, getApproval, listApprovals } from "./decisions";
export { approvalParams, openApproval, pollApproval, requestSchema, withdrawApproval } from "./requests";
export { approvalExpiryJob } from "./status";
