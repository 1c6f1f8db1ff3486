import { revokeToken } from "@/features/team";
import { idParams, route } from "@/server/http";

export const DELETE = route({ access: "viewer", params: idParams }, ({ actor, params }) =>
  revokeToken(actor, params.id),
);
