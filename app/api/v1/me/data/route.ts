import { deleteData, deletionSchema, exportOwnData } from "@/features/privacy";
import { route } from "@/server/http";

export const GET = route({ access: "viewer" }, ({ actor }) => exportOwnData(actor));

export const DELETE = route({ access: "viewer", body: deletionSchema }, ({ actor, body }) =>
  deleteData(actor, actor.id, body.confirm),
);
