import { removePerson, roleChangeSchema, setRole } from "@/features/team";
import { idParams, route } from "@/server/http";

export const PATCH = route(
  { access: "admin", params: idParams, body: roleChangeSchema },
  ({ params, body }) => setRole(params.id, body.role),
);

export const DELETE = route({ access: "admin", params: idParams }, ({ params }) => removePerson(params.id));
