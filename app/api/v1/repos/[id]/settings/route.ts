import { exportSettings, scopeQuerySchema } from "@/features/export";
import { ANY_CREDENTIAL, idParams, route } from "@/server/http";

export const GET = route(
  {
    access: "viewer",
    credentials: ANY_CREDENTIAL,
    params: idParams,
    query: scopeQuerySchema,
    exports: "policy",
  },
  ({ params, query }) => exportSettings(params.id, query),
);
