"use client";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRepos } from "@/features/repos/client";
import { sendJson, useApi, useChange } from "@/ui/api";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Card } from "@/ui/card";
import { ConfirmButton } from "@/ui/confirm-button";
import { EmptyState, LoadError, Skeleton } from "@/ui/states";
import { Time } from "@/ui/time";
import { useViewer } from "@/ui/viewer";
import { FORMATS, TOPICS } from "./topics";
import { WebhookDialog } from "./webhook-dialog";
import type { WebhookRow } from "./webhooks";

export function PersonalWebhooksCard() {
  return (
    <WebhooksCard owner="personal" title="Your webhooks">
      Get a message in your own chat when your agent waits, finishes or asks for approval.
    </WebhooksCard>
  );
}

export function TeamWebhooksCard() {
  if (useViewer().role !== "admin") return null;
  return (
    <WebhooksCard owner="team" title="Team webhooks">
      Tell a channel about blocks, proposals and published versions, and send it a weekly digest.
    </WebhooksCard>
  );
}

function WebhooksCard(props: { owner: WebhookRow["owner"]; title: string; children: ReactNode }) {
  const { owner, title, children } = props;
  const [isAdding, setIsAdding] = useState(false);
  const query = useApi<{ rows: WebhookRow[] }>("/webhooks");
  const rows = query.data?.rows.filter((row) => row.owner === owner);
  const add = (
    <Button onClick={() => setIsAdding(true)}>
      <Plus /> Add webhook
    </Button>
  );
  return (
    <Card title={title} actions={add}>
      {!rows && (query.isError ? <LoadError query={query} /> : <Skeleton className="m-4 h-36" />)}
      {rows?.length === 0 && <EmptyState title="No webhooks">{children}</EmptyState>}
      <ul className="divide-y empty:hidden">
        {rows?.map((webhook) => (
          <WebhookItem key={webhook.id} webhook={webhook} />
        ))}
      </ul>
      {isAdding && <WebhookDialog owner={owner} onClose={() => setIsAdding(false)} />}
    </Card>
  );
}

function WebhookItem({ webhook }: { webhook: WebhookRow }) {
  const { id, owner, name, format, host, topics, lastError, lastSentAt, isStopped } = webhook;
  const [isEditing, setIsEditing] = useState(false);
  const test = useChange(() => sendJson("POST", `/webhooks/${id}/test`, {}));
  const repo = useRepos().data?.rows.find((each) => each.id === webhook.repo);
  const problem = test.error?.message ?? lastError;
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div className="flex min-w-0 flex-1 basis-72 flex-col gap-1 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2">
          <span className="font-medium">{name}</span>
          <Badge>{FORMATS[format]}</Badge>
          <code className="text-muted">{host}</code>
          {lastError && <Badge tone="failed">{isStopped ? "Stopped" : "Failing"}</Badge>}
        </p>
        <p className="text-muted">
          {topics.map((topic) => TOPICS[topic].label).join(" · ")}
          {repo && ` · Only ${repo.name}`}
        </p>
        <output className="text-failed empty:hidden">
          {problem}
          {isStopped && " Nothing more is sent until a test arrives."}
        </output>
      </div>
      <output className="text-muted">
        {lastSentAt ? (
          <>
            Sent <Time at={lastSentAt} />
          </>
        ) : (
          "Nothing sent yet"
        )}
      </output>
      <div className="ml-auto flex gap-1">
        <Button
          size="small"
          aria-label={`Test ${name}`}
          disabled={test.isPending}
          onClick={() => test.mutate()}
        >
          Test
        </Button>
        <Button look="quiet" size="small" aria-label={`Edit ${name}`} onClick={() => setIsEditing(true)}>
          Edit
        </Button>
        <ConfirmButton
          verb="Remove"
          subject={name}
          consequence="Its address is forgotten, and what it has not been sent yet is dropped."
          act={() => sendJson("DELETE", `/webhooks/${id}`)}
        />
      </div>
      {isEditing && <WebhookDialog owner={owner} webhook={webhook} onClose={() => setIsEditing(false)} />}
    </li>
  );
}
