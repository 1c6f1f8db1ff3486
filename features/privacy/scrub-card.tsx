"use client";
import { Eraser } from "lucide-react";
import { useState } from "react";
import { sendJson, useChange } from "@/ui/api";
import { Button } from "@/ui/button";
import { Dialog, DialogActions } from "@/ui/dialog";
import { Form, type FormValues, TextField } from "@/ui/form";
import { plural } from "@/ui/format";
import { useViewer } from "@/ui/viewer";
import { SCRUB_LIMITS } from "@/core/privacy-limits";
import type { ScrubResult } from "./scrub";
import { SettingCard } from "./setting-card";

export function ScrubCard() {
  const { role } = useViewer();
  const [isOpen, setIsOpen] = useState(false);
  const open = (
    <Button onClick={() => setIsOpen(true)}>
      <Eraser /> Scrub a string
    </Button>
  );
  return (
    <SettingCard title="Leaked secrets" actions={role === "admin" && open}>
      <p>
        If a secret got past redaction, revoke it. An admin can then scrub it from history, and from every
        event that arrives later.
      </p>
      <p className="text-muted">
        To catch its kind before it leaves a machine, add its shape to <code>redact</code> in the repository’s
        policy.
      </p>
      {isOpen && <ScrubDialog onClose={() => setIsOpen(false)} />}
    </SettingCard>
  );
}

function ScrubDialog({ onClose }: { onClose(this: void): void }) {
  const preview = useChange(async (value: FormValues) => {
    const text = value("text");
    return { text, ...(await sendJson<ScrubResult>("POST", "/privacy/scrubs/preview", { text })) };
  });
  const scrub = useChange(() =>
    sendJson<ScrubResult>("POST", "/privacy/scrubs", { text: preview.data?.text }),
  );
  return (
    <Dialog
      title="Scrub a string"
      description="It becomes [redacted] wherever it is stored. The string itself is not kept or logged."
      onClose={onClose}
    >
      {scrub.data ? (
        <output className="flex flex-col gap-2">
          <span>Scrubbed from {plural(scrub.data.events, "event")}. Earlier backups still hold it.</span>
          {scrub.data.remainsIn.length > 0 && (
            <span className="text-failed">
              It is still in {scrub.data.remainsIn.join(", and in ")}, which cannot be changed here.
            </span>
          )}
        </output>
      ) : (
        <Form onValues={preview.data ? () => scrub.mutate() : preview.mutate}>
          <TextField
            label="The exact string"
            name="text"
            required
            minLength={SCRUB_LIMITS.minLength}
            maxLength={SCRUB_LIMITS.maxLength}
            autoComplete="off"
            spellCheck={false}
            className="font-mono"
            onChange={() => preview.reset()}
          />
          {preview.data && (
            <output>It is in {plural(preview.data.events, "event")}. Scrubbing cannot be undone.</output>
          )}
          <DialogActions
            label={preview.data ? "Scrub" : "Find"}
            look={preview.data ? "danger" : "primary"}
            change={preview.data ? scrub : preview}
          />
        </Form>
      )}
    </Dialog>
  );
}
