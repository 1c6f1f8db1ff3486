import { coverageList } from "@/features/coverage";
import { listRoute } from "@/server/http";

export const GET = listRoute(coverageList);
