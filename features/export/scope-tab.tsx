"use client";
import { useState } from "react";
import { SETTINGS_SCOPES, type SettingsScope } from "@/core/settings";
import { SelectField } from "@/ui/form";
import { ExportedFile, type Subject } from "./exported-file";
import { MergeForm } from "./merge-form";

const SCOPES: Record<SettingsScope, { title: string; file: string; hint: string }> = {
  project: {
    title: "Project: the team, in this repository",
    file: ".claude/settings.json",
    hint: "Commit it. Its hooks run the recorder in .claude/hookline/.",
  },
  local: {
    title: "Local: you, in this repository",
    file: ".claude/settings.local.json",
    hint: "Keep it out of git. Its hooks run the recorder in .claude/hookline/.",
  },
  user: {
    title: "User: you, in every repository",
    file: "~/.claude/settings.json",
    hint: "Its native permissions hold in every folder. Its hooks need hookline login, and apply the policy of each repository that you are logged in for. Allow entries are left out.",
  },
  managed: {
    title: "Managed: everyone on a machine",
    file: "managed-settings.json",
    hint: "An administrator puts it in /etc/claude-code, /Library/Application Support/ClaudeCode or C:\\Program Files\\ClaudeCode, and unzips the plugin beside it for its hooks to run. Allow entries are left out.",
  },
};

export function ScopeTab({ subject, isMerging }: { subject: Subject; isMerging: boolean }) {
  const [scope, setScope] = useState<SettingsScope>("project");
  const { file, hint } = SCOPES[scope];
  return (
    <>
      <SelectField
        label="Scope"
        hint={hint}
        className="sm:max-w-80"
        value={scope}
        onChange={({ target }) => setScope(SETTINGS_SCOPES.find((name) => name === target.value) ?? scope)}
      >
        {SETTINGS_SCOPES.map((name) => (
          <option key={name} value={name}>
            {SCOPES[name].title}
          </option>
        ))}
      </SelectField>
      {isMerging ? (
        <MergeForm file={file} subject={{ ...subject, scope }} />
      ) : (
        <ExportedFile label={file} kind="settings" subject={{ ...subject, scope }} />
      )}
    </>
  );
}
