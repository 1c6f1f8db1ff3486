import { filtersSchema } from "@/features/analytics";
import { listAttention } from "@/features/overview";
import { onReadReplica } from "@/server/database";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", query: filtersSchema }, ({ query }) =>
  onReadReplica(() => listAttention(query)),
);
