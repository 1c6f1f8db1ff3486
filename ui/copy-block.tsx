"use client";
import clsx from "clsx";
import copy from "copy-to-clipboard";
import { Check, Copy } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Button } from "./button";

interface CopyBlockProps {
  label: string;
  text: string;
  actions?: ReactNode;
  /** A file keeps its lines and scrolls. Anything else wraps. */
  isFile?: boolean;
}

export function CopyButton({
  text,
  label = "Copy",
  ...button
}: ComponentProps<typeof Button> & { text: string; label?: string }) {
  const [copied, setCopied] = useState<string>();
  async function copyText() {
    if (!(await copy(text))) return;
    setCopied(text);
    setTimeout(() => setCopied(undefined), 2000);
  }
  return (
    <Button {...button} onClick={() => void copyText()}>
      {copied === text ? <Check /> : <Copy />}
      <span aria-live="polite">{copied === text ? "Copied" : label}</span>
    </Button>
  );
}

export function CopyBlock({ label, text, actions, isFile = false }: CopyBlockProps) {
  return (
    <figure aria-label={label} className="min-w-0 overflow-hidden rounded-lg border bg-page">
      <figcaption className="flex items-center gap-1 border-b py-1 pr-1 pl-3 text-xs text-muted">
        <span className="mr-auto truncate">{label}</span>
        {actions}
        <CopyButton look="quiet" size="small" text={text} />
      </figcaption>
      <pre
        tabIndex={isFile ? 0 : undefined}
        className={clsx(
          "p-3 leading-5",
          isFile ? "max-h-64 overflow-auto" : "whitespace-pre-wrap wrap-anywhere",
        )}
      >
        {text}
      </pre>
    </figure>
  );
}
