export { ingestBatch } from "./ingest-batch";
export { batchSchema } from "./read-batch";
export { readPulse } from "./pulse";
