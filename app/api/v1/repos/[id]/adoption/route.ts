import { listAdoption } from "@/features/rollout";
import { answerList, idParams, pagingSchema, route, slice } from "@/server/http";

export const GET = route({ access: "viewer", params: idParams, query: pagingSchema }, ({ params, query }) =>
  answerList(
    {
      name: "adoption",
      columns: ["machine", "person", "version", "state", "branch", "lastAt", "problems"],
      load: async (_query, page) => slice(await listAdoption(params.id), page),
    },
    query,
  ),
);
