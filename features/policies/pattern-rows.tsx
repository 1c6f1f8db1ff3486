import { Plus, X } from "lucide-react";
import { listPatterns, MATCHERS, type RuleMatchers } from "@/core/policy/schema";
import { Button } from "@/ui/button";
import { Input, Select } from "@/ui/form";
import { MatcherChips } from "./matcher-chips";
import type { MatcherName } from "./rule-seed";

const KINDS = {
  command: { label: "Command", example: "npm install *" },
  write: { label: "File change", example: "src/generated/**" },
  read: { label: "File read", example: "private/**" },
  tool: { label: "Tool", example: "mcp__github__*" },
};

/** A row for each of a rule's patterns. */
export function splitMatchers(matchers: RuleMatchers): RuleMatchers[] {
  return MATCHERS.flatMap((name) => listPatterns(matchers[name]).map((pattern) => ({ [name]: pattern })));
}

export const isFilledIn = (row: RuleMatchers) =>
  MATCHERS.some((name) => listPatterns(row[name]).join("").trim());

export function joinMatchers(rows: RuleMatchers[]): RuleMatchers {
  const entries = MATCHERS.map(
    (name) =>
      [
        name,
        rows.flatMap((row) => listPatterns(row[name]).map((pattern) => pattern.trim())).filter(Boolean),
      ] as const,
  );
  return Object.fromEntries(
    entries
      .filter(([, list]) => list.length > 0)
      .map(([name, list]) => [name, list.length === 1 ? list[0] : list]),
  );
}

interface PatternRowsProps {
  legend: string;
  noun: string;
  rows: RuleMatchers[];
  onChange(this: void, rows: RuleMatchers[]): void;
}

export function PatternRows({ legend, noun, rows, onChange }: PatternRowsProps) {
  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium">{legend}</legend>
      {rows.map((row, index) => (
        <div key={index} className="flex items-center gap-1.5">
          <PatternRow
            label={`${noun} ${index + 1}`}
            row={row}
            onChange={(next) => onChange(rows.with(index, next))}
          />
          <Button
            look="quiet"
            size="small"
            aria-label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          >
            <X />
          </Button>
        </div>
      ))}
      <Button
        look="quiet"
        size="small"
        className="self-start"
        onClick={() => onChange([...rows, { command: "" }])}
      >
        <Plus /> Add {noun}
      </Button>
    </fieldset>
  );
}

function PatternRow({
  label,
  row,
  onChange,
}: {
  label: string;
  row: RuleMatchers;
  onChange(this: void, row: RuleMatchers): void;
}) {
  const [kind = "command", ...otherKinds] = MATCHERS.filter((name) => row[name] !== undefined);
  const pattern = row[kind];
  // An exception of several conditions is written in the file, and can only be removed here.
  if (otherKinds.length > 0 || typeof pattern !== "string") {
    return (
      <span className="flex flex-1 flex-wrap gap-1">
        <MatcherChips matchers={row} />
      </span>
    );
  }
  return (
    <>
      <Select
        aria-label={`Kind of ${label}`}
        className="w-32 shrink-0"
        value={kind}
        onChange={({ target }) => onChange({ [target.value as MatcherName]: pattern })}
      >
        {MATCHERS.map((name) => (
          <option key={name} value={name}>
            {KINDS[name].label}
          </option>
        ))}
      </Select>
      <Input
        aria-label={label}
        className="font-mono text-xs"
        spellCheck={false}
        placeholder={KINDS[kind].example}
        value={pattern}
        onChange={({ target }) => onChange({ [kind]: target.value })}
      />
    </>
  );
}
