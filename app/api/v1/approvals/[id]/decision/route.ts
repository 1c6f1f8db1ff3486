import { approvalParams, decideApproval, decisionSchema } from "@/features/approvals";
import { route } from "@/server/http";

// No token may decide: an agent could read one, and so approve its own calls.
export const POST = route(
  { access: "member", credentials: ["session"], params: approvalParams, body: decisionSchema },
  ({ actor, params, body }) => decideApproval(actor, params.id, body.decision),
);
