import { Check, Circle } from "lucide-react";
import { withParams } from "@/ui/api";
import { formatCount, formatPercent, plural } from "@/ui/format";
import { Stat, Stats } from "@/ui/stat";
import { Time } from "@/ui/time";
import type { Evidence, Progress } from "./evidence";

/** Whether a rule or a gate is ready for its next stage, and why. */
export function Verdict({ evidence }: { evidence: Progress | undefined }) {
  if (!evidence || evidence.stage === "off")
    return <p className="p-4 text-muted">It is off. Move it to log to start gathering evidence.</p>;
  const { readiness, stage, stageSince, evidenceSince } = evidence;
  const { next, isReady, reasons } = readiness;
  return (
    <div className="flex flex-col gap-3 p-4">
      <div>
        <p className="text-base font-semibold">
          {next ? `${isReady ? "Ready" : "Not ready"} for ${next}` : "At its last stage"}
        </p>
        <p className="text-muted">
          Moved to {stage} <Time at={stageSince} />.{" "}
          {evidenceSince !== stageSince && (
            <>
              What it checks changed <Time at={evidenceSince} />, so its evidence started again.
            </>
          )}
        </p>
      </div>
      <ul className="flex flex-col gap-1">
        {reasons.map(({ fact, isMet, needs }) => (
          <li key={needs} className="flex items-center gap-2">
            {isMet ? (
              <Check aria-hidden className="size-4 text-accent" />
            ) : (
              <Circle aria-hidden className="size-4 text-muted" />
            )}
            {fact}
            {next && !isMet && <span className="text-muted">(needs {needs})</span>}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function EvidenceStats({
  evidence: { repoId, rule, stage, hits, people, wrong, repeated },
}: {
  evidence: Evidence;
}) {
  const href = (evidence: string) => withParams("/events", { repo: repoId, key: rule, evidence });
  const share = (count: number) => (hits === 0 ? "–" : formatPercent(count / hits));
  const isTold = stage !== "log";
  return (
    <Stats>
      <Stat
        label={`Hits at ${stage}`}
        value={formatCount(hits)}
        note="With its present matcher"
        href={href("all")}
      />
      <Stat label="People" value={formatCount(people)} note="" href={href("all")} />
      <Stat label="Marked wrong" value={share(wrong)} note={plural(wrong, "hit")} href={href("wrong")} />
      <Stat
        label={isTold ? "Changed course" : "Not repeated"}
        value={share(hits - repeated)}
        note="No further hit in that session"
        href={href("dropped")}
      />
      <Stat
        label="Did it again"
        value={share(repeated)}
        note={plural(repeated, "hit")}
        href={href("repeated")}
      />
    </Stats>
  );
}
