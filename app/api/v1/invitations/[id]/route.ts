import { revokeInvitation } from "@/features/team";
import { idParams, route } from "@/server/http";

export const DELETE = route({ access: "admin", params: idParams }, ({ actor, params }) =>
  revokeInvitation(actor, params.id),
);
