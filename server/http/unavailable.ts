export const RETRY_AFTER_SECONDS = 2;

/** Why the server answers 503. */
export const UNAVAILABLE = {
  starting: "Hookline is starting. Try again in a moment.",
  stopping: "Hookline is stopping. Try again in a moment.",
  database: "The database is not answering. Try again in a moment.",
  busy: "Hookline is busy. Try again in a moment.",
};
