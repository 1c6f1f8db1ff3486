import { getSession, sessionParams } from "@/features/sessions";
import { onReadReplica } from "@/server/database";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", params: sessionParams }, ({ params }) =>
  onReadReplica(() => getSession(params.id)),
);
