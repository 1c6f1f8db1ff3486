import { BATCH_LIMITS } from "@/core/protocol";
import { EVENT_COLUMNS, eventsQuerySchema, listEvents } from "@/features/events";
import { batchSchema, ingestBatch } from "@/features/ingest";
import { ANY_CREDENTIAL, answerList, route } from "@/server/http";

export const GET = route({ access: "viewer", query: eventsQuerySchema }, ({ query }) =>
  answerList(query, { name: "events", columns: EVENT_COLUMNS }, (page) => listEvents(query, page)),
);

export const POST = route(
  { access: "member", credentials: ANY_CREDENTIAL, body: batchSchema, maxBodyBytes: BATCH_LIMITS.bytes },
  ({ actor, body }) => ingestBatch(actor, body),
);
