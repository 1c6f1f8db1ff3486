export type { Call, Touch } from "./call";
export { callFacts, callFromFacts } from "./call-facts";
export { readCall } from "./read-call";
