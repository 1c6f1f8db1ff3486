import { fileList } from "@/features/files";
import { listRoute } from "@/server/http";

export const GET = listRoute(fileList);
