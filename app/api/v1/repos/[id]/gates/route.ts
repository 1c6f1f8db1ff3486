import { listPublishedGates } from "@/features/policies";
import { idParams, route } from "@/server/http";

export const GET = route({ access: "viewer", params: idParams }, ({ params }) =>
  listPublishedGates(params.id),
);
