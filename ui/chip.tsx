import { X } from "lucide-react";

/** An active filter. */
export function Chip({
  label,
  value,
  onRemove,
}: {
  label: string;
  value?: string | null;
  onRemove(this: void): void;
}) {
  return (
    <span className="inline-flex h-8 max-w-full items-center gap-1.5 rounded-md border border-accent/30 bg-accent/8 pr-1 pl-2.5">
      <span className="whitespace-nowrap">{label}</span>
      {value && <code className="truncate font-medium">{value}</code>}
      <button
        type="button"
        aria-label={`Remove filter: ${label}`}
        onClick={onRemove}
        className="rounded p-1 text-muted hover:text-ink"
      >
        <X className="size-3.5" />
      </button>
    </span>
  );
}
