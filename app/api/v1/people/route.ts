import { listPeople } from "@/features/team";
import { answerList, pagingSchema, route, slice } from "@/server/http";

export const GET = route({ access: "viewer", query: pagingSchema }, ({ query }) =>
  answerList(query, { name: "people", columns: ["id", "name", "email", "role", "isRemoved"] }, async (page) =>
    slice(await listPeople(), page),
  ),
);
