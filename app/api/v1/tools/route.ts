import { toolList } from "@/features/commands";
import { listRoute } from "@/server/http";

export const GET = listRoute(toolList);
