import { filtersSchema } from "@/features/analytics";
import { listAttention } from "@/features/overview";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", query: filtersSchema }, ({ query }) => listAttention(query));
