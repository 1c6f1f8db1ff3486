import { readPulse } from "@/features/ingest";
import { route } from "@/server/http";

export const GET = route({ access: "viewer" }, readPulse);
