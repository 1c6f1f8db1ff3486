import clsx from "clsx";
import { type ReactNode, useId } from "react";

export const CARD = "min-w-0 rounded-lg border bg-surface shadow-xs";

interface CardProps {
  title: string;
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Card({ title, note, actions, children }: CardProps) {
  const id = useId();
  return (
    <section aria-labelledby={id} className={clsx(CARD, "flex flex-col")}>
      <header className="flex min-h-12 flex-wrap items-center gap-x-3 gap-y-2 border-b px-4 py-2">
        <h2 id={id} className="font-semibold">
          {title}
        </h2>
        {note && <p className="text-muted">{note}</p>}
        {actions && (
          <div className="ml-auto flex min-w-0 flex-wrap items-center gap-2 max-sm:has-[input]:w-full">
            {actions}
          </div>
        )}
      </header>
      {children}
    </section>
  );
}
