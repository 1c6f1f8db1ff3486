"use client";
import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { SettingsScope } from "@/core/settings";
import { callApi, withParams } from "@/ui/api";
import { buttonClass } from "@/ui/button";
import { CopyBlock } from "@/ui/copy-block";
import { LoadError, Skeleton } from "@/ui/states";

/** What is being exported. */
export interface Subject {
  repoId: number;
  version: number;
  rule: string | undefined;
  scope?: SettingsScope;
}

type Kind = "settings" | "policy" | "plugin" | "layers";

export function pathOf(kind: Kind, { repoId, rule, scope }: Subject): string {
  return withParams(`/repos/${repoId}/${kind}`, { rule, scope });
}

export function useExport<Data>(kind: Kind, subject: Subject, read: (response: Response) => Promise<Data>) {
  const path = pathOf(kind, subject);
  return useQuery({
    queryKey: [path, subject.version],
    queryFn: async () => read(await callApi(path)),
    // A version never changes, and each fetch is an export in the audit log.
    staleTime: "static",
  });
}

export const asText = (response: Response): Promise<string> => response.text();

export function ExportedFile({ label, kind, subject }: { label: string; kind: Kind; subject: Subject }) {
  const query = useExport(kind, subject, asText);
  if (query.isError) return <LoadError query={query} />;
  if (query.data === undefined) return <Skeleton className="h-73" />;
  return <FileBlock label={label} text={query.data} />;
}

/** A file to copy or download. Its label ends in its name. */
export function FileBlock({ label, text }: { label: string; text: string }) {
  const download = (
    <a
      download={label.split(/[/ ]/).at(-1)}
      href={`data:application/json;charset=utf-8,${encodeURIComponent(text.toWellFormed())}`}
      className={buttonClass({ look: "quiet", size: "small" })}
    >
      <Download /> <span className="max-sm:sr-only">Download</span>
    </a>
  );
  return <CopyBlock isFile label={label} text={text} actions={download} />;
}
