import { filtersSchema } from "@/features/analytics";
import { getOverview } from "@/features/overview";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", query: filtersSchema }, ({ query }) => getOverview(query));
