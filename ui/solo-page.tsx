import clsx from "clsx";
import type { ReactNode } from "react";
import { CARD } from "./card";
import { Logo } from "./logo";

/** A page with one job and no navigation, such as signing in. */
export function SoloPage({
  title,
  lead,
  children,
}: {
  title: string;
  lead: ReactNode;
  children?: ReactNode;
}) {
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-6 px-4 pt-8 pb-24">
      <div className="text-center">
        <Logo />
      </div>
      <div className={clsx(CARD, "flex flex-col gap-5 p-6")}>
        <header>
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          <p className="mt-1 text-muted">{lead}</p>
        </header>
        {children}
      </div>
    </main>
  );
}
