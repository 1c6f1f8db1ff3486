export { dropMonthsBefore, readHorizon } from "./drop-months";
export { eraseEvents } from "./erase-events";
export { readPersonEvents } from "./read-person-events";
export { countRewrites, holds, rewriteEvents } from "./rewrite-events";
