export { compileMarks, isMarkOf, markOf } from "./scrub-marks";
export { loadTeamRedaction, type TeamRedaction } from "./team-redaction";
