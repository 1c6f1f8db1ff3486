import { listLines, suggestionsQuerySchema } from "@/features/suggestions";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", query: suggestionsQuerySchema }, ({ query }) =>
  listLines(query),
);
