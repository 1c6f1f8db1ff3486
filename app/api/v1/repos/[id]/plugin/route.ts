import { exportPlugin, ruleQuerySchema } from "@/features/export";
import { ANY_CREDENTIAL, idParams, route } from "@/server/http";

export const GET = route(
  {
    access: "viewer",
    credentials: ANY_CREDENTIAL,
    params: idParams,
    query: ruleQuerySchema,
    exports: "policy",
  },
  ({ params, query }) => exportPlugin(params.id, query),
);
