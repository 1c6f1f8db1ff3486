"use client";
import dynamic from "next/dynamic";
import { type ComponentProps, useState } from "react";
import { useSubmit } from "@/features/policies/client";
import { Button } from "@/ui/button";
import type { GateEditorProps } from "./gate-editor";

// The editor brings the policy's schema.
const GateEditor = dynamic(() => import("./gate-editor"), { ssr: false });

/** A viewer sees nothing. */
export function GateEditorButton({
  from,
  repoId,
  ...button
}: ComponentProps<typeof Button> & Omit<GateEditorProps, "onClose">) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    useSubmit().canSubmit && (
      <>
        <Button {...button} onClick={() => setIsOpen(true)} />
        {isOpen && <GateEditor from={from} repoId={repoId} onClose={() => setIsOpen(false)} />}
      </>
    )
  );
}
