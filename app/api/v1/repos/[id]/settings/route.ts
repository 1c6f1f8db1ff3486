import { exportSettings } from "@/features/policies";
import { ANY_CREDENTIAL, idParams, route } from "@/server/http";

export const GET = route({ access: "viewer", credentials: ANY_CREDENTIAL, params: idParams }, ({ params }) =>
  exportSettings(params.id),
);
