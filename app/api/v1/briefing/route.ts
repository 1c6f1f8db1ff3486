import * as v from "valibot";
import { getBriefing } from "@/features/suggestions";
import { ANY_CREDENTIAL, queryText, route } from "@/server/http";

export const GET = route(
  { access: "viewer", credentials: ANY_CREDENTIAL, query: v.object({ repo: queryText }) },
  ({ query }) => getBriefing(query.repo),
);
