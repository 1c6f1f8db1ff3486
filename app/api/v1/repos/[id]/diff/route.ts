import { diffPolicies, diffQuerySchema } from "@/features/policies";
import { idParams, route } from "@/server/http";

export const GET = route(
  { access: "viewer", params: idParams, query: diffQuerySchema },
  ({ params, query }) => diffPolicies(params.id, query),
);
