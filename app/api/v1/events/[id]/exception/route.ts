import * as v from "valibot";
import { eventParams, getEvent } from "@/features/events";
import { draftException } from "@/features/policies";
import { queryText, route } from "@/server/http";

export const GET = route(
  { access: "viewer", params: eventParams, query: v.object({ rule: queryText }) },
  async ({ params, query }) => draftException(await getEvent(params.id), query.rule),
);
