export { findSessionEpisodes } from "./session-episodes";
export type { Blame, Episode, StepRow } from "./steps";
