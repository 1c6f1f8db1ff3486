import { readRetention, retentionSchema, setRetention } from "@/features/privacy";
import { route } from "@/server/http";

export const GET = route({ access: "viewer" }, readRetention);

export const PATCH = route({ access: "admin", body: retentionSchema }, ({ actor, body }) =>
  setRetention(actor, body.months),
);
