import { gateList } from "@/features/gates";
import { listRoute } from "@/server/http";

export const GET = listRoute(gateList);
