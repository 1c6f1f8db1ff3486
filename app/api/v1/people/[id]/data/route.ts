import { deleteData, deletionSchema } from "@/features/privacy";
import { idParams, route } from "@/server/http";

export const DELETE = route(
  { access: "admin", params: idParams, body: deletionSchema },
  ({ actor, params, body }) => deleteData(actor, params.id, body.confirm),
);
