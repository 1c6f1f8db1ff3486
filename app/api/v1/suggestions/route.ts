import { listSuggestions, suggestionsQuerySchema } from "@/features/suggestions";
import { onReadReplica } from "@/server/database";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", query: suggestionsQuerySchema }, ({ query }) =>
  onReadReplica(() => listSuggestions(query)),
);
