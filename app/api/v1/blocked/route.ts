import { blockedList } from "@/features/blocked";
import { listRoute } from "@/server/http";

export const GET = listRoute(blockedList);
