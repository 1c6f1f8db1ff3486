import { BATCH_LIMITS } from "@/core/protocol";
import { eventList } from "@/features/events";
import { batchSchema, ingestBatch } from "@/features/ingest";
import { ANY_CREDENTIAL, listRoute, route } from "@/server/http";
import { countIngested } from "@/server/observability/count-ingested";

export const GET = listRoute(eventList);

export const POST = route(
  { access: "member", credentials: ANY_CREDENTIAL, body: batchSchema, maxBodyBytes: BATCH_LIMITS.bytes },
  async ({ actor, body }) => {
    const answer = await ingestBatch(actor, body);
    countIngested(answer);
    return answer;
  },
);
