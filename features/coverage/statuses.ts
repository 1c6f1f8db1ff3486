/** The ones that need a look come first. */
export const STATUSES = ["faulty", "unconnected", "waiting", "quiet", "paused", "reporting"] as const;

export type Status = (typeof STATUSES)[number];

export const QUIET_AFTER_DAYS = 7;
