import type { ReactNode } from "react";
import { Card } from "@/ui/card";

interface SettingCardProps {
  title: string;
  /** How things stand now. */
  state?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function SettingCard({ title, state, actions, children }: SettingCardProps) {
  return (
    <Card title={title} note={state}>
      <div className="flex flex-wrap items-center justify-between gap-x-8 gap-y-3 p-4">
        <div className="flex max-w-2xl min-w-0 flex-[1_1_20rem] flex-col gap-2">{children}</div>
        {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
      </div>
    </Card>
  );
}
