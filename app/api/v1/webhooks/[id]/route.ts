import { changeWebhook, removeWebhook, webhookChangeSchema } from "@/features/notifications";
import { idParams, route } from "@/server/http";

export const PATCH = route(
  { access: "member", params: idParams, body: webhookChangeSchema },
  ({ actor, params, body }) => changeWebhook(actor, params.id, body),
);

export const DELETE = route({ access: "member", params: idParams }, ({ actor, params }) =>
  removeWebhook(actor, params.id),
);
