import { addWebhook, listWebhooks, newWebhookSchema } from "@/features/notifications";
import { route } from "@/server/http";

export const GET = route({ access: "member" }, ({ actor }) => listWebhooks(actor));

export const POST = route({ access: "member", body: newWebhookSchema }, ({ actor, body }) =>
  addWebhook(actor, body),
);
