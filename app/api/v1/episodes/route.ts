import { episodeList } from "@/features/files";
import { listRoute } from "@/server/http";

export const GET = listRoute(episodeList);
