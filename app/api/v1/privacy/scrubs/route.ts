import { scrub, scrubSchema } from "@/features/privacy";
import { route } from "@/server/http";

export const POST = route({ access: "admin", body: scrubSchema }, ({ actor, body }) =>
  scrub(actor, body.text),
);
