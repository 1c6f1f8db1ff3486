import { usageList } from "@/features/usage";
import { listRoute } from "@/server/http";

export const GET = listRoute(usageList);
