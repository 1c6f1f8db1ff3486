import { ArrowRight, Plus, X } from "lucide-react";
import type { PolicyRule } from "@/core/policy";
import { Button } from "@/ui/button";
import { Input } from "@/ui/form";

export type RewriteRow = [from: string, to: string];

export function joinRewrite(rows: RewriteRow[]): PolicyRule["rewrite"] {
  const filled = rows.filter((row) => row.join("").trim()).map((row) => row.map((words) => words.trim()));
  return filled.length > 0 ? Object.fromEntries(filled) : undefined;
}

export function RewriteRows({
  rows,
  onChange,
}: {
  rows: RewriteRow[];
  onChange(this: void, rows: RewriteRow[]): void;
}) {
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium">Rewrite</legend>
      {rows.map(([from, to], index) => (
        <div key={index} className="flex items-center gap-1.5">
          <Input
            aria-label={`Words to replace ${index + 1}`}
            className="font-mono text-xs"
            spellCheck={false}
            placeholder="--force"
            value={from}
            onChange={({ target }) => onChange(rows.with(index, [target.value, to]))}
          />
          <ArrowRight aria-hidden className="size-3.5 shrink-0 text-muted" />
          <Input
            aria-label={`Replacement ${index + 1}`}
            className="font-mono text-xs"
            spellCheck={false}
            placeholder={from ? "nothing" : "--force-with-lease"}
            value={to}
            onChange={({ target }) => onChange(rows.with(index, [from, target.value]))}
          />
          <Button
            look="quiet"
            size="small"
            aria-label={`Remove replacement ${index + 1}`}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          >
            <X />
          </Button>
        </div>
      ))}
      {rows.length > 0 && (
        <p className="text-xs text-muted">
          Whole words, in the command that matches. Nothing is replaced at log.
        </p>
      )}
      <Button look="quiet" size="small" className="self-start" onClick={() => onChange([...rows, ["", ""]])}>
        <Plus /> Add replacement
      </Button>
    </fieldset>
  );
}
