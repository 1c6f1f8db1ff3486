import { listPatterns, MATCHERS, type RuleMatchers } from "@/core/policy/schema";

export function MatcherChips({ matchers }: { matchers: RuleMatchers }) {
  return MATCHERS.filter((name) => matchers[name]).map((name) => (
    <code key={name} className="rounded bg-raised px-1.5 py-0.5 wrap-anywhere">
      <span className="text-muted">{name}</span> {listPatterns(matchers[name]).join(", ")}
    </code>
  ));
}
