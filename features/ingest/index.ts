export { ingestBatch } from "./ingest-batch";
export { batchSchema } from "./read-batch";
export { readPulse } from "./pulse";
export { insertEvents } from "./insert-events";
export { layOut } from "./lay-out";
export { readSessionEvents } from "./read-events";
