"use client";
import { useState } from "react";
import { useRepos } from "@/features/repos/client";
import { sendJson, useChange } from "@/ui/api";
import { CopyBlock } from "@/ui/copy-block";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form, type FormValues, SelectField, TextField } from "@/ui/form";
import { FORMATS, PERSONAL_TOPICS, TEAM_TOPICS, TOPICS } from "./topics";
import type { WebhookRow } from "./webhooks";

const HINTS: Record<string, string> = {
  slack: "In Slack, create an app with an incoming webhook for the channel.",
  discord: "In Discord, open the channel's settings, then Integrations, then Webhooks.",
  generic: "It gets JSON, signed as Standard Webhooks describes.",
};

interface WebhookDialogProps {
  owner: WebhookRow["owner"];
  /** Absent for a new one. */
  webhook?: WebhookRow;
  onClose(this: void): void;
}

export function WebhookDialog({ owner, webhook, onClose }: WebhookDialogProps) {
  const offered = owner === "team" ? TEAM_TOPICS : PERSONAL_TOPICS;
  const [format, setFormat] = useState("slack");
  const [repo, setRepo] = useState(String(webhook?.repo ?? ""));
  const repos = useRepos().data?.rows ?? [];
  const save = useChange(async (value: FormValues) => {
    const choices = { name: value("name"), topics: offered.filter(value), repo: Number(repo) || null };
    const tz = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const { signingKey } = await (webhook
      ? sendJson<{ signingKey?: string }>("PATCH", `/webhooks/${webhook.id}`, choices)
      : sendJson<{ signingKey?: string }>("POST", "/webhooks", {
          ...choices,
          owner,
          format,
          url: value("url"),
          tz,
        }));
    if (!signingKey) onClose();
    return signingKey;
  });
  if (save.data) {
    return (
      <Dialog
        title="Webhook added"
        description="Give this key to the receiver. It is shown once."
        onClose={onClose}
      >
        <CopyBlock label="Signing key" text={save.data} />
      </Dialog>
    );
  }
  return (
    <Dialog
      title={webhook ? `Edit ${webhook.name}` : `Add a ${owner} webhook`}
      description={
        webhook
          ? "To change its address, add a new one."
          : "Its address is stored encrypted, and never shown again."
      }
      onClose={onClose}
    >
      <Form onValues={save.mutate}>
        <TextField
          label="Name"
          name="name"
          required
          maxLength={100}
          placeholder="#agents"
          defaultValue={webhook?.name}
        />
        {!webhook && (
          <>
            <SelectField label="Format" value={format} onChange={({ target }) => setFormat(target.value)}>
              {Object.entries(FORMATS).map(([name, label]) => (
                <option key={name} value={name}>
                  {label}
                </option>
              ))}
            </SelectField>
            <TextField
              label="Address"
              name="url"
              type="url"
              required
              autoComplete="off"
              placeholder="https://"
              hint={HINTS[format]}
            />
          </>
        )}
        <fieldset>
          <legend className="mb-1.5 font-medium">Send</legend>
          <div className="flex flex-wrap gap-x-4">
            {offered.map((topic) => (
              <label key={topic} className="flex h-6 items-center gap-1.5">
                <input
                  type="checkbox"
                  name={topic}
                  className="accent-accent"
                  defaultChecked={webhook ? webhook.topics.includes(topic) : topic !== "finished"}
                />
                {TOPICS[topic].label}
              </label>
            ))}
          </div>
        </fieldset>
        <SelectField label="Repository" value={repo} onChange={({ target }) => setRepo(target.value)}>
          <option value="">All repositories</option>
          {repos.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
        <DialogActions label={webhook ? "Save" : "Add webhook"} change={save} />
      </Form>
    </Dialog>
  );
}
