import { eventParams } from "@/features/events";
import { markHit, markSchema } from "@/features/rollout";
import { route } from "@/server/http";

export const POST = route(
  { access: "member", params: eventParams, body: markSchema },
  ({ actor, params, body }) => markHit(actor, params.id, body),
);
