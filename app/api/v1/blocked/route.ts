import { BLOCKED_COLUMNS, blockedQuerySchema, listBlocked } from "@/features/blocked";
import { answerList, route } from "@/server/http";

export const GET = route({ access: "viewer", query: blockedQuerySchema }, ({ query }) =>
  answerList(query, { name: "blocked", columns: BLOCKED_COLUMNS }, (page) => listBlocked(query, page)),
);
