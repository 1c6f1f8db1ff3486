import clsx from "clsx";
import { CircleCheck, GitCommitHorizontal } from "lucide-react";
import { PULL_COMMAND } from "./export-dialog";
import type { History } from "./list-versions";

/** Says whether the published version is the one that judged the latest event. */
export function RolloutNotice({ history }: { history: History | undefined }) {
  const latest = history?.rows.find(({ version }) => version !== null);
  const seen = history?.rows.find(({ hash }) => hash === history.lastSeenHash);
  const isInUse = latest !== undefined && seen?.hash === latest.hash;
  const Icon = isInUse ? CircleCheck : GitCommitHorizontal;
  return (
    <output
      className={clsx(
        "flex min-h-10.5 items-start gap-2.5 rounded-lg border px-4 py-2.5",
        latest && !isInUse ? "border-warn/30 bg-warn/5" : "bg-surface",
      )}
    >
      {latest && (
        <>
          <Icon
            aria-hidden
            className={clsx("mt-0.5 size-4 shrink-0", isInUse ? "text-accent" : "text-warn")}
          />
          {isInUse ? (
            <span>Version {latest.version} is published, and it judged the latest event.</span>
          ) : (
            <span>
              Version {latest.version} is published, but{" "}
              {seen
                ? `the latest event was judged by ${seen.version ? `version ${seen.version}` : "an edit made in git"}`
                : "the latest event does not show it in use"}
              . To enforce it, run <code className="font-medium wrap-anywhere">{PULL_COMMAND}</code> and
              commit.
            </span>
          )}
        </>
      )}
    </output>
  );
}
