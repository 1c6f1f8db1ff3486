export { answerFor, type HookAnswer, withNotices } from "./answers";
export { correctCall } from "./correct-call";
export { pathInput } from "./describe-call";
export { readFailure } from "./failure-output";
export { callEventId, digest } from "./ids";
export { type Payload, readPayload } from "./payload";
export { type OpenCall, type Recording, type RecordingContext, type SessionMemory } from "./recording";
export { recordPayload } from "./record-payload";
