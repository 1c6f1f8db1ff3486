export type { Origin } from "./origin";
export { Replay } from "./replay";
export { isCopiedPrompt, readRow, type Row } from "./row";
export { UsageReader } from "./usage-reader";
