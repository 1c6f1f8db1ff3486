"use client";
import { Upload } from "lucide-react";
import { useDeferredValue, useMemo, useRef, useState } from "react";
import { Button } from "@/ui/button";
import { Diff } from "@/ui/diff";
import { ErrorText, Field } from "@/ui/form";
import { LoadError } from "@/ui/states";
import { asText, FileBlock, type Subject, useExport } from "./exported-file";
import { useLayers } from "./layers-tab";
import { MAX_SETTINGS_LENGTH, type Merge, mergeText } from "./merge-text";

export function MergeForm({ file, subject }: { file: string; subject: Subject }) {
  const [typed, setTyped] = useState("");
  const [removed, setRemoved] = useState<string[]>([]);
  const picker = useRef<HTMLInputElement>(null);
  const current = useDeferredValue(typed);
  const snippet = useExport("settings", subject, asText);
  const layers = useLayers(subject);
  const { scope } = subject;
  const merge = useMemo(
    () =>
      current.trim() && snippet.data && layers.data
        ? mergeText({
            current,
            snippet: JSON.parse(snippet.data),
            scope,
            retired: layers.data.retired,
            removed,
          })
        : undefined,
    [current, snippet.data, layers.data, scope, removed],
  );
  const failed = [snippet, layers].find(({ isError }) => isError);

  // A character is at most four bytes, so this is enough to tell that a file is past the limit.
  const pick = async (picked: File | undefined) =>
    picked && setTyped(await picked.slice(0, 4 * MAX_SETTINGS_LENGTH + 4).text());

  return (
    <>
      <div className="relative">
        <Field label="Your current file" hint="It is merged in this browser, and never sent.">
          {(control) => (
            <textarea
              {...control}
              rows={4}
              wrap="off"
              spellCheck={false}
              placeholder={`Paste ${file}`}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
              className="rounded-md border border-line-strong bg-surface p-2.5 font-mono text-xs leading-5 shadow-xs placeholder:text-muted"
            />
          )}
        </Field>
        <Button
          look="quiet"
          size="small"
          className="absolute -top-1 right-0"
          onClick={() => picker.current?.click()}
        >
          <Upload /> Choose a file
        </Button>
        <input
          ref={picker}
          hidden
          type="file"
          accept=".json"
          onChange={({ target }) => void pick(target.files?.[0])}
        />
      </div>
      {failed && <LoadError query={failed} />}
      {merge instanceof Error ? (
        <ErrorText error={merge} />
      ) : (
        merge && <MergeResult file={file} merge={merge} removed={removed} onRemoved={setRemoved} />
      )}
    </>
  );
}

interface MergeResultProps {
  file: string;
  merge: Merge;
  removed: string[];
  onRemoved(this: void, entries: string[]): void;
}

function MergeResult({ file, merge: { text, lines, stale }, removed, onRemoved }: MergeResultProps) {
  if (lines.length === 0 && stale.length === 0) return <output>This file is up to date.</output>;
  return (
    <>
      {stale.length > 0 && (
        <fieldset className="flex min-w-0 flex-col gap-1">
          <legend className="font-medium">Entries that an earlier version had</legend>
          <p className="text-xs text-muted">Tick those to remove. Leave any that your team had first.</p>
          {stale.map((entry) => (
            <label key={entry} className="flex items-center gap-2 py-0.5">
              <input
                type="checkbox"
                checked={removed.includes(entry)}
                onChange={({ target }) =>
                  onRemoved(target.checked ? [...removed, entry] : removed.filter((other) => other !== entry))
                }
              />
              <code className="wrap-anywhere">{entry}</code>
            </label>
          ))}
        </fieldset>
      )}
      {lines.length > 0 && (
        <section aria-label="Changes" className="flex flex-col gap-1.5 [&>pre]:max-h-56">
          <h3 className="font-medium">Changes</h3>
          <Diff lines={lines} />
        </section>
      )}
      <FileBlock label={`Merged ${file}`} text={text} />
    </>
  );
}
