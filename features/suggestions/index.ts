export { dismissalSchema, setDismissal } from "./dismissals";
export { listSuggestions, suggestionsQuerySchema } from "./list-suggestions";
export { findAllowEntry } from "./read-only";
export { recordSwitches } from "./record-switches";
export { getBriefing } from "./get-briefing";
export { listLines } from "./list-lines";
