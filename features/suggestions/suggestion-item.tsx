"use client";
import clsx from "clsx";
import type { ReactNode } from "react";
import { useFilters } from "@/features/analytics/client";
import { useSubmit } from "@/features/policies/client";
import { sendJson, useChange } from "@/ui/api";
import { Button } from "@/ui/button";
import { TextLink } from "@/ui/cells";
import { ErrorText } from "@/ui/form";
import type { Suggestion } from "./types";

/** Text in which backticks mark commands and paths. */
export function Marked({ text }: { text: string }) {
  return text.split("`").map((part, index) =>
    index % 2 === 1 ? (
      <code key={index} className="rounded bg-raised px-1 py-0.5">
        {part}
      </code>
    ) : (
      part
    ),
  );
}

interface SuggestionItemProps {
  heading: ReactNode;
  suggestion: Pick<Suggestion, "key" | "repoId" | "evidence" | "events" | "brokenFile">;
  /** It is one of several under a heading that they share. */
  isNested?: boolean;
  isDismissed: boolean;
  /** What can be done with it. */
  children: ReactNode;
}

export function SuggestionItem({
  heading,
  suggestion,
  isNested,
  isDismissed,
  children,
}: SuggestionItemProps) {
  const { key, repoId, evidence, events, brokenFile } = suggestion;
  const Heading = isNested ? "h4" : "h3";
  const [{ href }, { canSubmit }] = [useFilters(), useSubmit()];
  const dismiss = useChange(() =>
    sendJson("POST", "/suggestions/dismissal", { key, isDismissed: !isDismissed }),
  );
  return (
    <li data-row className={clsx("flex flex-wrap items-center gap-2 px-4", isNested ? "py-1.5" : "py-3")}>
      <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
        <Heading className="font-medium">{heading}</Heading>
        <p className="mt-0.5 text-muted">
          <Marked text={evidence} />{" "}
          <TextLink
            href={
              brokenFile ? href("/files", { file: brokenFile, fileRepo: repoId }) : href("/events", events)
            }
            className="whitespace-nowrap text-ink underline"
          >
            {brokenFile ? "See the breaks" : "See the events"}
          </TextLink>
        </p>
        <ErrorText error={dismiss.error} />
      </div>
      {canSubmit && (
        <Button look="quiet" onClick={() => dismiss.mutate()}>
          {isDismissed ? "Bring back" : "Dismiss"}
        </Button>
      )}
      {children}
    </li>
  );
}
