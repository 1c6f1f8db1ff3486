import { approvalParams, pollApproval } from "@/features/approvals";
import { route } from "@/server/http";

export const POST = route(
  { access: "member", credentials: ["machine", "api"], params: approvalParams },
  ({ actor, params }) => pollApproval(actor, params.id),
);
