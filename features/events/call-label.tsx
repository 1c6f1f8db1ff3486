"use client";
import { Badge, StageBadge } from "@/ui/badge";
import { TextLink } from "@/ui/cells";
import { formatCompact } from "@/ui/format";
import { useHere } from "@/ui/use-here";
import type { EventRow } from "./event-rows";
import { describeFindings, TRIGGER_LABELS } from "./event-words";

const LABEL = "flex max-w-full min-w-0 items-center gap-x-2 gap-y-1 max-sm:flex-wrap";
const TEXT = "truncate max-sm:line-clamp-3 max-sm:whitespace-normal max-sm:wrap-anywhere";

/** What an event was about, as a link to its details, and what the rules made of it. */
export function CallLabel({ event }: { event: EventRow }) {
  const here = useHere();
  const { id, tool, target, detail, model, tokens, rules, stages, extra, isImported } = event;
  const { gate, rewrites } = extra;
  if (gate) {
    return (
      <span className={LABEL}>
        <TextLink href={here({ event: id })} scroll={false} title={gate.path} className={TEXT}>
          <code>{detail}</code>{" "}
          <span className="ml-1 text-muted">
            {gate.path ? (
              <code>{gate.path}</code>
            ) : gate.findings ? (
              describeFindings(gate.findings)
            ) : (
              TRIGGER_LABELS[gate.on].toLowerCase()
            )}
          </span>
        </TextLink>
        {gate.result === "failed" && <StageBadge stage={gate.stage} />}
        {gate.gaveUp && <Badge tone="failed">Gave up</Badge>}
      </span>
    );
  }
  const name = tool ?? detail ?? (tokens && model);
  const subject = tokens ? `${formatCompact(tokens.reduce((sum, count) => sum + count))} tokens` : target;
  return (
    <span className={LABEL}>
      {name && (
        <TextLink href={here({ event: id })} scroll={false} title={target ?? undefined} className={TEXT}>
          <span className="text-muted">{name}</span> <code className="ml-1">{subject}</code>
        </TextLink>
      )}
      {rewrites?.[0] && <Badge tone="warn">corrected · {rewrites[0].rule}</Badge>}
      {!rewrites && rules?.[0] && stages?.[0] && (
        <Badge tone={isImported ? "neutral" : stages[0]}>
          {isImported ? "would match" : stages[0]} · {rules[0]}
        </Badge>
      )}
      {extra.facts?.judged && <Badge>{extra.facts.judged === "none" ? "Not judged" : "Partly judged"}</Badge>}
      {Boolean(extra.problems?.length) && <Badge tone="failed">Rules not fully running</Badge>}
    </span>
  );
}
