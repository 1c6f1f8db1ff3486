import { familyQuerySchema, getFamily } from "@/features/commands";
import { onReadReplica } from "@/server/database";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", query: familyQuerySchema }, ({ query }) =>
  onReadReplica(() => getFamily(query)),
);
