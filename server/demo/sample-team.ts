import type { HookEvent, RepoIdentity } from "@/core/events/schema";
import {
  compilePolicy,
  hashPolicy,
  type Policy,
  presetPolicy,
  type Stage,
  withGate,
  withRule,
  withStage,
} from "@/core/policy";
import { listGateRollout } from "./play-gates";
import { playSession } from "./play-session";
import { seededRandom } from "./random";
import type { Setting } from "./scripted-session";
import { type Stack, STACKS, WORDS } from "./stacks";

export const DAY_MS = 24 * 3600_000;
const DAYS = 90;
const NAMES = ["Otter", "Heron", "Lynx", "Marten", "Osprey", "Badger", "Ibex", "Tern"];
const REPO_NAMES = ["storefront", "billing-api", "dispatch"];
const MODELS = ["claude-opus-5-6", "claude-sonnet-5-6", "claude-haiku-4-5"];

export interface TeamSize {
  people: number;
  repos: number;
  /** The mean, on a working day. */
  sessionsADay: number;
}

export type SampleVersion = Setting["rules"] & { at: number; summary: string; reason: string };

export interface SampleRepo {
  repo: RepoIdentity;
  stack: Stack;
  /** Oldest first. */
  versions: SampleVersion[];
}

const ROLLOUT: [daysAgo: number, rule: string, stage: Stage, reason: string][] = [
  [76, "git-force-push", "warn", "Seen most days, and once on a shared branch"],
  [62, "secret-read", "warn", "Agents keep opening .env"],
  [52, "git-force-push", "block", "Three weeks of warnings, and none was wrong"],
  [40, "secret-read", "block", "Nobody needed it"],
  [33, "git-discard", "ask", "Sometimes right, so let the person decide"],
  [24, "recursive-delete", "warn", "A fixtures folder was lost"],
  [3, "sql-destructive", "warn", "A staging table was truncated"],
];

type Step = [daysAgo: number, reason: string, change: (from: Policy) => [Policy, summary: string]];

const CORRECTION: Step = [
  16,
  "The commit is fine once its hooks run",
  (from) => [
    withRule(from, { id: "skip-checks", stage: "warn", rewrite: { "--no-verify": "" } }),
    "Edited skip-checks: log → warn",
  ],
];

export function listVersions(nowMs: number, stack: Stack): SampleVersion[] {
  const versions: SampleVersion[] = [];
  const publish = (daysAgo: number, policy: Policy, summary: string, reason: string) => {
    versions.push({
      at: nowMs - daysAgo * DAY_MS,
      policy,
      engine: compilePolicy(policy),
      hash: hashPolicy(policy),
      summary,
      reason,
    });
    return policy;
  };
  const custom = {
    id: "no-manual-deploys",
    stage: "log",
    command: "kubectl apply *",
    message: "Deploys go through CI.",
  } as const;
  let policy = publish(
    DAYS,
    withRule(presetPolicy("observe"), custom),
    "First policy",
    "Found in the repository.",
  );
  const steps = [
    ...ROLLOUT.map(([daysAgo, rule, stage, reason]): Step => {
      const before = (from: Policy) => from.rules.find(({ id }) => id === rule)?.stage;
      return [
        daysAgo,
        reason,
        (from) => [withStage(from, rule, stage), `${rule}: ${before(from)} → ${stage}`],
      ];
    }),
    ...listGateRollout(stack).map(([daysAgo, gate, reason]): Step => [
      daysAgo,
      reason,
      (from) => {
        const before = from.gates?.find(({ id }) => id === gate.id)?.stage;
        const summary = before
          ? `Gate ${gate.id}: ${before} → ${gate.stage}`
          : `Added gate ${gate.id} at ${gate.stage}`;
        return [withGate(from, gate), summary];
      },
    ]),
    CORRECTION,
  ];
  for (const [daysAgo, reason, change] of steps.sort(([a], [b]) => b - a))
    policy = publish(daysAgo, ...change(policy), reason);
  return versions;
}

const numbered = (names: string[], index: number, joiner: string) =>
  `${names[index % names.length]}${index < names.length ? "" : joiner + Math.ceil((index + 1) / names.length)}`;

/** A made-up team's last 90 days. The same seed, size and time give the same events. */
export function sampleTeam(seed: number, size: TeamSize, nowMs: number) {
  const histories = STACKS.map((stack) => ({ stack, versions: listVersions(nowMs, stack) }));
  const repos = Array.from({ length: size.repos }, (_, index): SampleRepo => {
    const name = numbered(REPO_NAMES, index, "-");
    return {
      repo: { key: `git.example.com/sample/${name}`, name },
      ...(histories[index % histories.length] as Omit<SampleRepo, "repo">),
    };
  });

  function eventsOf(person: number): HookEvent[] {
    const random = seededRandom(seed + person * 7919);
    const own = [0, 1].map((step) => repos[(person + step) % repos.length] as SampleRepo);
    const pullLagMs = random.favour([0.2, 1, 5]) * DAY_MS;
    // Every eighth person's machine went quiet a while ago.
    const lastDayAgo = person % 8 === 7 ? 11 : 0;
    const events: HookEvent[] = [];
    for (let daysAgo = DAYS - 1; daysAgo >= lastDayAgo; daysAgo--) {
      const midnight = (Math.floor(nowMs / DAY_MS) - daysAgo) * DAY_MS;
      const pace = (new Date(midnight).getUTCDay() % 6 === 0 ? 0.2 : 1) * (1.3 - (0.6 * daysAgo) / DAYS);
      for (let slot = 0; slot < 10; slot++) {
        if (!random.chance((size.sessionsADay * pace) / 10)) continue;
        const startAt = midnight + (8 + slot) * 3600_000 + random.between(0, 1800_000);
        const { repo, stack, versions } = random.favour(own);
        const rules =
          versions.findLast(({ at }) => at + pullLagMs <= startAt) ?? (versions[0] as SampleVersion);
        const branch = random.chance(0.3)
          ? "main"
          : `fix/${WORDS[(person + Math.floor(daysAgo / 5)) % WORDS.length]}`;
        const folder = random.chance(0.1) ? (stack.files[0]?.split("/")[0] ?? "") : "";
        const played = playSession(
          random,
          { repo, stack, rules, branch, folder, daysAgo, model: random.favour(MODELS) },
          startAt,
        );
        events.push(...played.filter(({ at }) => at <= nowMs));
      }
    }
    return events;
  }

  const people = Array.from({ length: size.people }, (_, index) => {
    const name = numbered(NAMES, index, " ");
    const handle = name.toLowerCase().replace(" ", "");
    return {
      name: `Sample ${name}`,
      email: `${handle}@example.com`,
      machine: `${handle}-laptop`,
      events: () => eventsOf(index),
    };
  });
  return { repos, people };
}
