import { approvalParams, getApproval, withdrawApproval } from "@/features/approvals";
import { route } from "@/server/http";

export const GET = route(
  { access: "member", credentials: ["session"], params: approvalParams },
  ({ actor, params }) => getApproval(actor, params.id),
);

export const DELETE = route(
  { access: "member", credentials: ["machine", "api"], params: approvalParams },
  ({ actor, params }) => withdrawApproval(actor, params.id),
);
