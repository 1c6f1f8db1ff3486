export { redact } from "./redact";
export { redactEvent } from "./redact-event";
export { REDACTED } from "./values";
