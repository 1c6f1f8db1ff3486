"use client";
import { STAGES } from "@/core/policy/stage";
import { useFilters } from "@/features/analytics/client";
import { Badge } from "@/ui/badge";
import { TextLink } from "@/ui/cells";
import { formatCount, plural } from "@/ui/format";
import type { RuleRow } from "./list-rules";
import { MatcherChips } from "./matcher-chips";
import type { Target } from "./publish";
import { RuleStage } from "./rule-stage";

export function RuleItem({ target, row }: { target: Target; row: RuleRow }) {
  const { rule, title, why, isBuiltin, hits, evidence } = row;
  const { href, eventsHref } = useFilters();
  const parts = [...STAGES, "imported" as const].filter((part) => hits[part]);
  return (
    <li data-row aria-label={rule.id} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-72">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h3 className="font-medium wrap-anywhere">
            <TextLink href={href(`/policy/${rule.id}`, { repo: target.id })}>{title}</TextLink>
          </h3>
          {isBuiltin && <code className="text-muted">{rule.id}</code>}
          <MatcherChips matchers={rule} />
          {Boolean(rule.except?.length) && <Badge>{plural(rule.except?.length ?? 0, "exception")}</Badge>}
          {rule.rewrite && <Badge>Corrects calls</Badge>}
          {evidence?.readiness.isReady && (
            <span title={evidence.readiness.summary}>
              <Badge tone="good">Ready for {evidence.readiness.next}</Badge>
            </span>
          )}
        </div>
        <p className="mt-0.5 text-muted wrap-anywhere">{why}</p>
      </div>
      <div className="flex flex-col text-xs text-muted tabular-nums sm:w-28 sm:items-end">
        {parts.length === 0 && (row.hasEverMatched ? "No hits in range" : "Never matched")}
        {parts.map((part) => (
          <TextLink
            key={part}
            href={eventsHref("hits", rule.id, { part, repo: target.id })}
            className="min-h-6 content-center"
          >
            <span className="font-medium text-ink">{formatCount(hits[part] ?? 0)}</span>{" "}
            {part === "imported" ? part : `at ${part}`}
          </TextLink>
        ))}
      </div>
      <RuleStage target={target} row={row} />
    </li>
  );
}
