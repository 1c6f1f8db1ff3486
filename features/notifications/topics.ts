export const TEAM_TOPICS = ["block", "proposal", "version", "digest"] as const;
export const PERSONAL_TOPICS = ["waiting", "finished", "approval"] as const;
export const FORMATS = { slack: "Slack", discord: "Discord", generic: "Signed JSON" } as const;

export type Topic = (typeof TEAM_TOPICS)[number] | (typeof PERSONAL_TOPICS)[number];
export type Format = keyof typeof FORMATS;

interface TopicTraits {
  label: string;
  /** A title holds nothing that a user wrote. `N` is the number of notices. */
  one: string;
  several: string;
  /** Where a message of several notices leads. */
  listPath: string;
  /** After a message, the topic's notices gather for this long. */
  quietSeconds: number;
  /** Past this age a notice is no longer worth sending. */
  lifeMinutes: number;
}

const DAY = 24 * 60;

export const TOPICS: Record<Topic, TopicTraits> = {
  block: {
    label: "Blocks",
    one: "A call was blocked",
    several: "N calls were blocked",
    listPath: "/blocked",
    quietSeconds: 60,
    lifeMinutes: DAY,
  },
  proposal: {
    label: "Proposals",
    one: "A policy change was proposed",
    several: "N policy changes were proposed",
    listPath: "/policy",
    quietSeconds: 15,
    lifeMinutes: DAY,
  },
  version: {
    label: "Published versions",
    one: "A policy version was published",
    several: "N policy versions were published",
    listPath: "/policy",
    quietSeconds: 15,
    lifeMinutes: DAY,
  },
  digest: {
    label: "Weekly digest",
    one: "Last week in Hookline",
    several: "The last N weeks in Hookline",
    listPath: "/",
    quietSeconds: 0,
    lifeMinutes: 3 * DAY,
  },
  waiting: {
    label: "Agent waits",
    one: "Claude Code is waiting for you",
    several: "Claude Code is waiting for you",
    listPath: "/sessions",
    quietSeconds: 15,
    lifeMinutes: 10,
  },
  finished: {
    label: "Agent finishes",
    one: "Claude Code finished a turn",
    several: "Claude Code finished N turns",
    listPath: "/sessions",
    quietSeconds: 15,
    lifeMinutes: 10,
  },
  approval: {
    label: "Approval requests",
    one: "Claude Code asks for your approval",
    several: "N calls wait for your approval",
    listPath: "/approvals",
    quietSeconds: 0,
    lifeMinutes: 10,
  },
};
