import { revokeInvitation } from "@/features/team";
import { idParams, route } from "@/server/http";

export const DELETE = route({ access: "admin", params: idParams }, ({ params }) =>
  revokeInvitation(params.id),
);
