"use client";
import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { RECORDER_PATH } from "@/features/repos/client";
import { callApi } from "@/ui/api";
import { buttonClass } from "@/ui/button";
import { CopyBlock } from "@/ui/copy-block";
import { Dialog } from "@/ui/dialog";
import { LoadError, Skeleton } from "@/ui/states";

const PULL_COMMAND = `node ${RECORDER_PATH} pull`;

export function ExportDialog({
  repoId,
  version,
  onClose,
}: {
  repoId: number;
  version: number;
  ruleId?: string;
  onClose(this: void): void;
}) {
  return (
    <Dialog
      shape="wide"
      title={`Export version ${version}`}
      description="Git is the source of truth: a version takes effect when it is committed."
      onClose={onClose}
    >
      <CopyBlock label="Write both files into the repository, then commit them" text={PULL_COMMAND} />
      <p className="text-muted">
        Or copy them by hand. Merge the snippet into any settings that you already have. Its native
        permissions hold even where the recorder cannot run.
      </p>
      <ExportedFile
        folder=".claude"
        name="settings.json"
        path={`/repos/${repoId}/settings`}
        version={version}
      />
      <ExportedFile
        folder=".claude/hookline"
        name="policy.json"
        path={`/repos/${repoId}/policy`}
        version={version}
      />
    </Dialog>
  );
}

function ExportedFile({
  folder,
  name,
  path,
  version,
}: {
  folder: string;
  name: string;
  path: string;
  version: number;
}) {
  const query = useQuery({
    queryKey: [path, version],
    queryFn: async () => (await callApi(path)).text(),
  });
  if (query.isError) return <LoadError query={query} />;
  if (query.data === undefined) return <Skeleton className="h-73" />;
  const download = (
    <a download={name} href={`/api/v1${path}`} className={buttonClass({ look: "quiet", size: "small" })}>
      <Download /> Download
    </a>
  );
  return <CopyBlock isFile label={`${folder}/${name}`} text={query.data} actions={download} />;
}
