import { auditList } from "@/features/audit";
import { listRoute } from "@/server/http";

export const GET = listRoute(auditList, "admin");
