import * as v from "valibot";
import { publishedFor, receivePolicy, uploadSchema } from "@/features/policies";
import { ANY_CREDENTIAL, queryText, route } from "@/server/http";

export const GET = route(
  { access: "viewer", credentials: ANY_CREDENTIAL, query: v.object({ repo: queryText }) },
  ({ query }) => publishedFor(query.repo),
);

export const POST = route(
  { access: "member", credentials: ANY_CREDENTIAL, body: uploadSchema, maxBodyBytes: 4 * 1024 * 1024 },
  ({ actor, body }) => receivePolicy(actor, body),
);
