import { filtersSchema } from "@/features/analytics";
import { getOverview } from "@/features/overview";
import { onReadReplica } from "@/server/database";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", query: filtersSchema }, ({ query }) =>
  onReadReplica(() => getOverview(query)),
);
