"use client";
import clsx from "clsx";
import type { ReactNode } from "react";
import { InstallCommand, RECORDER_PATH, useRepos } from "@/features/repos/client";
import { CARD } from "@/ui/card";
import { CopyBlock } from "@/ui/copy-block";
import { EmptyState } from "@/ui/states";
import { useViewer } from "@/ui/viewer";

/** What the dashboard shows until its first event. */
export function FirstEvent() {
  const [repo] = useRepos().data?.rows ?? [];
  if (useViewer().role === "viewer") {
    return (
      <div className={CARD}>
        <EmptyState title="Waiting for the first event">
          This page fills in when a member connects a repository.
        </EmptyState>
      </div>
    );
  }
  return (
    <section className={clsx(CARD, "max-w-3xl")}>
      <ol className="flex flex-col gap-6 p-6">
        <Step number={1} title="Install the recorder">
          <p className="text-muted">
            It is one file and needs Node 20, bash and git. It prints a link for you to approve here. Every
            rule starts at log, so nothing is blocked yet.
          </p>
          <InstallCommand />
        </Step>
        <Step number={2} title="Use Claude Code as usual, or bring in its past">
          <p className="text-muted">
            Commands and paths are recorded, with secrets redacted. Prompts, answers and file contents stay on
            your machine.
          </p>
          <CopyBlock label="Import this repository’s past sessions" text={`node ${RECORDER_PATH} import`} />
        </Step>
        <Step number={3} title="Commit the .claude folder">
          <p className="text-muted">
            After <code className="text-ink">git pull</code>, teammates have the same rules with nothing to
            install. Their events show here once they log in; Settings has the command.
          </p>
        </Step>
      </ol>
      <output className="flex items-center gap-2.5 border-t px-6 py-3 font-medium">
        <span aria-hidden className="size-2 rounded-full bg-accent-fill motion-safe:animate-pulse" />
        {repo ? `${repo.name} is connected. Waiting for the first event…` : "Waiting for the first event…"}
      </output>
    </section>
  );
}

function Step({ number, title, children }: { number: number; title: string; children: ReactNode }) {
  return (
    <li className="flex gap-3">
      <span
        aria-hidden
        className="flex size-6 shrink-0 items-center justify-center rounded-full border border-line-strong text-xs font-medium"
      >
        {number}
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <h2 className="leading-6 font-semibold">{title}</h2>
        {children}
      </div>
    </li>
  );
}
