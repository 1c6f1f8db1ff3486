"use client";
import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button, buttonClass } from "@/ui/button";
import { TextLink } from "@/ui/cells";
import { useViewer } from "@/ui/viewer";
import { DeleteDataDialog } from "./delete-data-dialog";
import { SettingCard } from "./setting-card";

export function YourDataCard() {
  const { id, email } = useViewer();
  const [isAsking, setIsAsking] = useState(false);
  const actions = (
    <>
      <a href="/api/v1/me/data" download className={buttonClass()}>
        <Download /> Export
      </a>
      <Button onClick={() => setIsAsking(true)}>
        <Trash2 /> Delete
      </Button>
    </>
  );
  return (
    <SettingCard title="Your data" actions={actions}>
      <p>
        Hookline keeps the commands, paths and outcomes of your agent’s calls, with secrets redacted. It keeps
        no prompts, answers or file contents.{" "}
        <TextLink href={`/events?person=${id}`} className="underline">
          See your events
        </TextLink>
        .
      </p>
      <p className="text-muted">
        On your machine, <code>hookline tail --json</code> shows exactly what is sent, and{" "}
        <code>hookline pause</code> stops recording.
      </p>
      {isAsking && (
        <DeleteDataDialog whose="your" email={email} path="/me/data" onClose={() => setIsAsking(false)} />
      )}
    </SettingCard>
  );
}
