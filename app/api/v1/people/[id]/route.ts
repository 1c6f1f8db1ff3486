import { removePerson, roleChangeSchema, setRole } from "@/features/team";
import { idParams, route } from "@/server/http";

export const PATCH = route(
  { access: "admin", params: idParams, body: roleChangeSchema },
  ({ actor, params, body }) => setRole(actor, params.id, body.role),
);

export const DELETE = route({ access: "admin", params: idParams }, ({ actor, params }) =>
  removePerson(actor, params.id),
);
