import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

const CONTROL =
  "h-8 w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 shadow-xs placeholder:text-muted";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input className={clsx(CONTROL, "read-only:bg-raised", className)} {...props} />;
}

export function Select({ className, icon, ...props }: ComponentProps<"select"> & { icon?: ReactNode }) {
  return (
    <span className={clsx("relative inline-flex min-w-0 items-center", className)}>
      {icon && (
        <span aria-hidden className="pointer-events-none absolute left-2.5 text-muted [&>svg]:size-3.5">
          {icon}
        </span>
      )}
      <select
        className={clsx(CONTROL, "appearance-none truncate pr-7 hover:bg-raised", icon && "pl-8")}
        {...props}
      />
      <ChevronDown aria-hidden className="pointer-events-none absolute right-2 size-3.5 text-muted" />
    </span>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: (control: { id: string; "aria-describedby": string | undefined }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, ...props }: Omit<FieldProps, "children"> & ComponentProps<"input">) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <Input {...control} {...props} />}
    </Field>
  );
}

export function TextAreaField({
  label,
  hint,
  className,
  ...props
}: Omit<FieldProps, "children"> & ComponentProps<"textarea">) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <textarea className={clsx(CONTROL, "min-h-14 py-1.5", className)} {...control} {...props} />
      )}
    </Field>
  );
}

export function SelectField({
  label,
  hint,
  ...props
}: Omit<FieldProps, "children"> & ComponentProps<"select">) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <Select {...control} {...props} />}
    </Field>
  );
}

export function ErrorText({ error }: { error: Error | null }) {
  return (
    error && (
      <p role="alert" className="rounded-md bg-block/10 px-3 py-2 text-block">
        {error.message}
      </p>
    )
  );
}

/** Reads a field by name, as "" if it is absent. */
export type FormValues = (name: string) => string;

export function Form({ onValues, children }: { onValues: (value: FormValues) => void; children: ReactNode }) {
  return (
    // POST, so that a form sent before the page's script has loaded puts no password in the address.
    <form
      method="post"
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onValues((name) => {
          const value = data.get(name);
          return typeof value === "string" ? value : "";
        });
      }}
    >
      {children}
    </form>
  );
}
