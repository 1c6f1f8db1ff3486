import { listAdoption } from "@/features/rollout";
import { idParams, route } from "@/server/http";

export const GET = route({ access: "viewer", params: idParams }, ({ params }) => listAdoption(params.id));
