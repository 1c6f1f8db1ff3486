import * as v from "valibot";
import { getBriefing } from "@/features/suggestions";
import { listPrices } from "@/features/usage";
import { onReadReplica } from "@/server/database";
import { ANY_CREDENTIAL, queryText, route } from "@/server/http";

const querySchema = v.object({ repo: queryText, prices: v.optional(v.picklist(["true", "false"])) });

export const GET = route(
  { access: "viewer", credentials: ANY_CREDENTIAL, query: querySchema },
  async ({ query }) => ({
    ...(await onReadReplica(() => getBriefing(query.repo))),
    ...(query.prices === "true" && { prices: await listPrices() }),
  }),
);
