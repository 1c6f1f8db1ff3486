import clsx from "clsx";

interface TabsProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange(this: void, value: Value): void;
}

/** Switches what the content below shows. */
export function Tabs<Value extends string>({ label, options, value, onChange }: TabsProps<Value>) {
  return (
    <fieldset
      aria-label={label}
      className="flex w-fit max-w-full min-w-0 gap-0.5 scroll-x [--behind:var(--raised)] rounded-md bg-raised p-0.5"
    >
      {(Object.keys(options) as Value[]).map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className={clsx(
            "h-7 rounded px-2.5 font-medium whitespace-nowrap -outline-offset-2",
            option === value ? "bg-surface shadow-xs" : "text-muted hover:text-ink",
          )}
        >
          {options[option]}
        </button>
      ))}
    </fieldset>
  );
}
