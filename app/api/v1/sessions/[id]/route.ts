import { getSession, sessionParams } from "@/features/sessions";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", params: sessionParams }, ({ params }) => getSession(params.id));
