import { folderList } from "@/features/files";
import { listRoute } from "@/server/http";

export const GET = listRoute(folderList);
