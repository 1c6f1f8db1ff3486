export { FormerMembersCard } from "./former-members-card";
export { NamesCard } from "./names-card";
export { RetentionCard } from "./retention-card";
export { ScrubCard } from "./scrub-card";
export { TotalsOnlyNote } from "./totals-only-note";
export { YourDataCard } from "./your-data-card";
