import { repoList } from "@/features/repos";
import { listRoute } from "@/server/http";

export const GET = listRoute(repoList);
