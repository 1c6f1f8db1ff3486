"use client";
import dynamic from "next/dynamic";
import { type ComponentProps, useState } from "react";
import { Button } from "@/ui/button";
import type { RuleEditorProps } from "./rule-editor";
import { useSubmit } from "./use-submit";

// The editor brings the whole engine and its shell parser.
const RuleEditor = dynamic(() => import("./rule-editor"), { ssr: false });

/** Opens the rule editor. A viewer sees nothing. */
export function EditorButton({
  editor,
  ...button
}: ComponentProps<typeof Button> & { editor: Omit<RuleEditorProps, "onClose"> }) {
  const [isOpen, setIsOpen] = useState(false);
  if (!useSubmit().canSubmit) return null;
  return (
    <>
      <Button {...button} onClick={() => setIsOpen(true)} />
      {isOpen && <RuleEditor {...editor} onClose={() => setIsOpen(false)} />}
    </>
  );
}
