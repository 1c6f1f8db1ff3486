"use client";
import { useState } from "react";
import { RECORDER_PATH } from "@/features/repos/client";
import { CopyBlock } from "@/ui/copy-block";
import { Dialog } from "@/ui/dialog";
import { Select } from "@/ui/form";
import { Tabs } from "@/ui/tabs";
import { ExportedFile, type Subject } from "./exported-file";
import { LayersTab } from "./layers-tab";
import { PluginTab } from "./plugin-tab";
import { ScopeTab } from "./scope-tab";

const TABS = { files: "Commit", scopes: "Scopes", merge: "Merge", plugin: "Plugin", layers: "Layers" };

interface ExportDialogProps {
  repoId: number;
  version: number;
  ruleId?: string;
  onClose(this: void): void;
}

export function ExportDialog({ repoId, version, ruleId, onClose }: ExportDialogProps) {
  const [tab, setTab] = useState<keyof typeof TABS>("files");
  const [rule, setRule] = useState(ruleId);
  const subject = { repoId, version, rule };
  return (
    <Dialog
      shape="wide"
      title={`Export version ${version}`}
      description="Git is the source of truth: a version takes effect when it is committed."
      onClose={onClose}
    >
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Tabs label="Export as" options={TABS} value={tab} onChange={(next) => setTab(next)} />
        {ruleId && (
          <Select
            aria-label="What to export"
            className="max-w-64"
            value={rule ?? ""}
            onChange={({ target }) => setRule(target.value || undefined)}
          >
            <option value={ruleId}>Only {ruleId}</option>
            <option value="">The whole policy</option>
          </Select>
        )}
      </div>
      {tab === "files" && <FilesTab subject={subject} />}
      {(tab === "scopes" || tab === "merge") && <ScopeTab subject={subject} isMerging={tab === "merge"} />}
      {tab === "plugin" && <PluginTab subject={subject} />}
      {tab === "layers" && <LayersTab subject={subject} />}
    </Dialog>
  );
}

function FilesTab({ subject }: { subject: Subject }) {
  return (
    <>
      <CopyBlock label="Write both files, then commit them" text={`node ${RECORDER_PATH} pull`} />
      <p className="text-muted">
        Or copy them by hand. Merge the snippet into any settings that you already have. Its native
        permissions hold even where the recorder cannot run.
        {subject.rule && " The command and policy.json always hold the whole policy."}
      </p>
      <ExportedFile label=".claude/settings.json" kind="settings" subject={subject} />
      <ExportedFile
        label=".claude/hookline/policy.json"
        kind="policy"
        subject={{ ...subject, rule: undefined }}
      />
    </>
  );
}
