import { sessionList } from "@/features/sessions";
import { listRoute } from "@/server/http";

export const GET = listRoute(sessionList);
