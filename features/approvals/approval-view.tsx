"use client";
import Link from "next/link";
import type { ShownCall } from "@/core/approval/protocol";
import { sendJson, useChange } from "@/ui/api";
import { StageBadge } from "@/ui/badge";
import { Button, buttonClass } from "@/ui/button";
import { ErrorText } from "@/ui/form";
import { SoloPage } from "@/ui/solo-page";
import { Skeleton } from "@/ui/states";
import type { ApprovalRow } from "./decisions";
import { ExactText } from "./exact-text";
import { usePolled } from "./use-polled";

const UNLESS_ANSWERED = "If you had already answered in the terminal, that answer stands.";

const ENDINGS = {
  allowed: { title: "Allowed once", lead: `The call may run this one time. ${UNLESS_ANSWERED}` },
  denied: { title: "Denied", lead: `The agent is told that you refused. ${UNLESS_ANSWERED}` },
  withdrawn: {
    title: "No longer waiting",
    lead: "It was answered in the terminal, or left to the prompt there.",
  },
  expired: { title: "Expired", lead: "Nothing was decided here. Claude Code's own prompt has taken over." },
};

export function ApprovalView({ id }: { id: string }) {
  const path = `/approvals/${encodeURIComponent(id)}`;
  const { data, error } = usePolled<ApprovalRow>(path, ({ status }) => status !== "pending");
  const decide = useChange((decision: "allow" | "deny") =>
    sendJson("POST", `${path}/decision`, { decision }),
  );

  if (!data && !error)
    return (
      <SoloPage title="Approval request" lead="Loading…">
        <Skeleton className="h-48" />
      </SoloPage>
    );
  if (!data || data.status !== "pending" || !data.call) {
    const ending = data && data.status !== "pending" && ENDINGS[data.status];
    return (
      <SoloPage {...(ending || { title: "This request cannot be shown", lead: error?.message })}>
        <Link href="/approvals" className={buttonClass({ size: "large" })}>
          See what is waiting
        </Link>
      </SoloPage>
    );
  }
  const { tool, repo, machine, call, secondsLeft } = data;
  return (
    <SoloPage
      title="Allow this call?"
      lead={
        <span className="wrap-anywhere">
          Claude Code on {machine} wants to use <strong className="font-medium text-ink">{tool}</strong> in{" "}
          <strong className="font-medium text-ink">{repo}</strong>.
        </span>
      }
    >
      <CallFields call={call} />
      <ErrorText error={decide.error ?? error} />
      {/* Below the call and not pinned, so that reaching them means passing all of it. */}
      <div className="grid grid-cols-2 gap-2 *:min-h-11">
        <Button size="large" disabled={decide.isPending} onClick={() => decide.mutate("deny")}>
          Deny
        </Button>
        <Button
          look="primary"
          size="large"
          disabled={decide.isPending}
          onClick={() => decide.mutate("allow")}
        >
          Allow once
        </Button>
      </div>
      <p className="text-center text-xs text-muted">
        {secondsLeft > 60 ? `About ${Math.round(secondsLeft / 60)} min` : "Under a minute"} left, then only
        the terminal can answer.
      </p>
    </SoloPage>
  );
}

function CallFields({ call: { fields, cwd, rules, hasMasks } }: { call: ShownCall }) {
  return (
    <div className="flex flex-col gap-3">
      {rules.map((rule) => (
        <p key={rule} className="flex items-center gap-2 wrap-anywhere">
          <StageBadge stage="ask" /> Your team's rule {rule}
        </p>
      ))}
      <dl className="divide-y rounded-lg border bg-page">
        {[...fields, { name: "working folder", value: cwd }].map(({ name, value }, place) => (
          <div key={place} className="px-3 py-2">
            <dt className="text-xs text-muted">
              <ExactText text={name} />
            </dt>
            <dd className="mt-0.5">
              {value ? <ExactText text={value} /> : <i className="text-muted">empty</i>}
            </dd>
          </div>
        ))}
      </dl>
      {hasMasks && (
        <p className="text-xs text-muted">Secrets are masked here. The call runs with their real values.</p>
      )}
    </div>
  );
}
