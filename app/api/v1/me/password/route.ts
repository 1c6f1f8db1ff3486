import { changePassword, passwordChangeSchema } from "@/features/team";
import { route } from "@/server/http";

export const POST = route(
  { access: "viewer", credentials: ["session"], body: passwordChangeSchema },
  ({ actor, body }) => changePassword(actor, body),
);
