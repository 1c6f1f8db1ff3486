"use client";
import type { Stage } from "@/core/policy/stage";
import { SANDBOX_SETTINGS } from "@/core/settings";
import { StageBadge } from "@/ui/badge";
import { CopyBlock } from "@/ui/copy-block";
import { LoadError, Skeleton } from "@/ui/states";
import { type Subject, useExport } from "./exported-file";
import type { Layers, RuleLayers } from "./get-layers";

const LAYERS = {
  "1. Hook":
    "Every rule, through wrappers and other spellings. It needs Node.js, bash and git, and does not look inside scripts.",
  "2. Native permissions":
    "The common spellings of ask and block rules. They hold where the hook cannot run.",
  "3. Sandbox": "Optional. The operating system keeps scripts, too, from denied paths. It knows no commands.",
};

export function useLayers(subject: Subject) {
  return useExport<Layers>("layers", subject, (response) => response.json());
}

export function LayersTab({ subject }: { subject: Subject }) {
  const layers = useLayers(subject);
  const rowsAt = (...stages: Stage[]) =>
    stages.flatMap((stage) => layers.data?.rows.filter((row) => row.stage === stage) ?? []);
  const [rows, advising] = [rowsAt("block", "ask"), rowsAt("warn", "log")];
  return (
    <>
      <dl className="grid gap-x-5 gap-y-3 sm:grid-cols-3">
        {Object.entries(LAYERS).map(([name, text]) => (
          <div key={name}>
            <dt className="font-medium">{name}</dt>
            <dd className="text-muted">{text}</dd>
          </div>
        ))}
      </dl>
      {layers.isError && <LoadError query={layers} />}
      {layers.isPending && <Skeleton className="h-73" />}
      {layers.data && rows.length === 0 && (
        <p>No rule here is at ask or block, so none has native entries.</p>
      )}
      {rows.length > 0 && (
        <ul aria-label="Layers of each rule" className="divide-y rounded-lg border">
          {rows.map((row) => (
            <li key={row.rule} className="grid gap-x-4 gap-y-1 px-3 py-1.5 sm:grid-cols-2">
              <span className="flex min-w-0 items-start gap-2">
                <span className="flex w-12 shrink-0">
                  <StageBadge stage={row.stage} />
                </span>
                <code className="leading-5 wrap-anywhere">{row.rule}</code>
              </span>
              <div className="min-w-0 max-sm:pl-14">
                <Coverage {...row} />
              </div>
            </li>
          ))}
        </ul>
      )}
      {advising.length > 0 && (
        <p className="text-muted">
          At warn or log, and so on the hook alone: {advising.map(({ rule }) => rule).join(", ")}.
        </p>
      )}
      <CopyBlock
        label="Sandbox: add this to your settings"
        text={JSON.stringify(SANDBOX_SETTINGS, null, 2)}
      />
      <p className="text-muted">
        The sandbox also confines writes to the project and asks before each new host, so try it at local
        scope first. On Linux it needs bubblewrap and socat, and does not guard a write to a path such as
        *.lock.
      </p>
    </>
  );
}

function Coverage({ native, isSandboxed }: RuleLayers) {
  if (native.length === 0) return "Hook alone: no native entry fits it";
  return (
    <details>
      <summary className="cursor-pointer">
        Hook, {native.length} native {native.length === 1 ? "entry" : "entries"}
        {isSandboxed && ", sandbox"}
      </summary>
      {native.map((entry) => (
        <code key={entry} className="block pt-1 text-muted wrap-anywhere">
          {entry}
        </code>
      ))}
    </details>
  );
}
