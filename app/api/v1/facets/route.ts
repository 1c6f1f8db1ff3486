import { facetList } from "@/features/analytics";
import { listRoute } from "@/server/http";

export const GET = listRoute(facetList);
