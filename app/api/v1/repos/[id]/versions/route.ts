import { listVersions, restorePolicy, restoreSchema } from "@/features/policies";
import { idParams, route } from "@/server/http";

export const GET = route({ access: "viewer", params: idParams }, ({ params }) => listVersions(params.id));

export const POST = route(
  { access: "admin", params: idParams, body: restoreSchema },
  ({ actor, params, body }) => restorePolicy(actor, params.id, body),
);
