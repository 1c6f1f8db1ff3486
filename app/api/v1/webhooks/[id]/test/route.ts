import { testWebhook } from "@/features/notifications";
import { idParams, route } from "@/server/http";

export const POST = route({ access: "member", params: idParams }, ({ actor, params }) =>
  testWebhook(actor, params.id),
);
