export const SCRUB_LIMITS = {
  /** Anything shorter is also ordinary text. */
  minLength: 6,
  maxLength: 1000,
  /** Each is looked for in every event that arrives. */
  strings: 1000,
} as const;

export const MAX_RETENTION_MONTHS = 120;

/** Events before this instant go. Only whole UTC months do, so each event is kept for at least `months`. */
export function retentionCutoff(months: number, now: Date): Date {
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - months));
}
