import { decideLogin, loginDecisionSchema } from "@/features/team";
import { route } from "@/server/http";

export const POST = route(
  { access: "member", credentials: ["session"], body: loginDecisionSchema },
  ({ actor, body }) => decideLogin(actor, body),
);
