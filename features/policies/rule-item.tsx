"use client";
import clsx from "clsx";
import { Trash2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { listPatterns, MATCHERS } from "@/core/policy/schema";
import { type Stage, STAGES } from "@/core/policy/stage";
import { useFilters } from "@/features/analytics/client";
import { sendJson } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { TextLink } from "@/ui/cells";
import { formatCount, plural } from "@/ui/format";
import { useViewer } from "@/ui/viewer";
import type { RuleRow } from "./list-rules";
import { ReasonDialog } from "./reason-dialog";
import { STAGE_EFFECTS, StagePicker } from "./stage-picker";

export function RuleItem({ repoId, row, isMarked }: { repoId: number; row: RuleRow; isMarked: boolean }) {
  const { rule, title, why, isBuiltin, hits, nativeEntries } = row;
  const isAdmin = useViewer().role === "admin";
  const { eventsHref } = useFilters();
  const [pending, setPending] = useState<Stage | "removal">();
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isMarked) item.current?.scrollIntoView({ block: "nearest" });
  }, [isMarked]);

  const path = `/repos/${repoId}/rules/${encodeURIComponent(rule.id)}`;
  const close = () => setPending(undefined);
  const hitStages = STAGES.filter((stage) => hits[stage]);
  return (
    <li
      ref={item}
      aria-label={rule.id}
      className={clsx(
        "flex scroll-m-16 flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3",
        isMarked && "bg-accent/5 shadow-[inset_2px_0_var(--accent)]",
      )}
    >
      <div className="min-w-0 flex-1 basis-72">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h3 className="font-medium wrap-anywhere">{title}</h3>
          {isBuiltin && <code className="text-muted">{rule.id}</code>}
          {MATCHERS.filter((name) => rule[name]).map((name) => (
            <code key={name} className="rounded bg-raised px-1.5 py-0.5 wrap-anywhere">
              <span className="text-muted">{name}</span> {listPatterns(rule[name]).join(", ")}
            </code>
          ))}
          {Boolean(rule.except?.length) && <Badge>{plural(rule.except?.length ?? 0, "exception")}</Badge>}
          {nativeEntries.length > 0 && (
            <span title={nativeEntries.join("\n")}>
              <Badge>{plural(nativeEntries.length, "native permission")}</Badge>
            </span>
          )}
          {isAdmin && !isBuiltin && (
            <Button
              look="quiet"
              size="small"
              aria-label={`Remove ${rule.id}`}
              className="-my-1"
              onClick={() => setPending("removal")}
            >
              <Trash2 />
            </Button>
          )}
        </div>
        <p className="mt-0.5 text-muted wrap-anywhere">{why}</p>
      </div>
      <div className="flex flex-col text-xs text-muted tabular-nums sm:w-24 sm:items-end">
        {hitStages.length === 0 && "No hits"}
        {hitStages.map((part) => (
          <TextLink key={part} href={eventsHref("hits", rule.id, { part, repo: repoId })}>
            <span className="font-medium text-ink">{formatCount(hits[part] ?? 0)}</span> at {part}
          </TextLink>
        ))}
      </div>
      <StagePicker
        label={`Stage of ${rule.id}`}
        stage={rule.stage}
        onPick={isAdmin ? setPending : undefined}
      />
      {pending === "removal" ? (
        <ReasonDialog
          title={`Remove ${rule.id}`}
          description="Its past hits stay in the events."
          publish={(reason) => sendJson("DELETE", path, { reason })}
          onClose={close}
        />
      ) : (
        pending && (
          <ReasonDialog
            title={`Move ${rule.id} from ${rule.stage} to ${pending}`}
            description={STAGE_EFFECTS[pending]}
            publish={(reason) => sendJson("PATCH", path, { stage: pending, reason })}
            onClose={close}
          />
        )
      )}
    </li>
  );
}
