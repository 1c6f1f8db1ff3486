import { listApprovals, openApproval, requestSchema } from "@/features/approvals";
import { route } from "@/server/http";

export const GET = route({ access: "member", credentials: ["session"] }, ({ actor }) => listApprovals(actor));

export const POST = route(
  { access: "member", credentials: ["machine", "api"], body: requestSchema },
  ({ actor, body }) => openApproval(actor, body),
);
