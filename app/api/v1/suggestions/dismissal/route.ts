import { dismissalSchema, setDismissal } from "@/features/suggestions";
import { route } from "@/server/http";

export const POST = route({ access: "member", body: dismissalSchema }, ({ actor, body }) =>
  setDismissal(actor.id, body),
);
