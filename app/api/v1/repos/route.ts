import { listRepos } from "@/features/repos";
import { answerList, pagingSchema, route, slice } from "@/server/http";

export const GET = route({ access: "viewer", query: pagingSchema }, ({ query }) =>
  answerList(query, { name: "repos", columns: ["id", "name", "key"] }, async (page) =>
    slice(await listRepos(), page),
  ),
);
