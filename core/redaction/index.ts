export { redact } from "./redact";
export { redactEvent } from "./redact-event";
export { compileTeamPatterns, readTeamPatterns } from "./team-patterns";
export { type FindSpans, REDACTED, type Span } from "./values";
