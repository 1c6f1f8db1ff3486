"use client";
import type { ReactNode } from "react";
import { InstallCommand, isExposed, RECORDER_PATH } from "@/features/repos/client";
import { Card } from "@/ui/card";
import { CopyBlock } from "@/ui/copy-block";
import { Page } from "@/ui/page";
import { useViewer } from "@/ui/viewer";
import { PeopleCard } from "./people-card";
import { TokensCard } from "./tokens-card";

export function SettingsView({ children }: { children: ReactNode }) {
  const { role, serverUrl } = useViewer();
  return (
    <Page title="Settings" lead="Your team, its machines and tokens, and the prices behind cost estimates.">
      <PeopleCard />
      <TokensCard />
      {role !== "viewer" && (
        <Card title="Connect">
          <div className="flex flex-col gap-3 p-4">
            <p>In a repository that already has Hookline:</p>
            <CopyBlock
              label="Run at the root of your clone"
              text={`node ${RECORDER_PATH} login${isExposed(serverUrl) ? " --allow-http" : ""}`}
            />
            <p>To add it to another repository:</p>
            <InstallCommand />
          </div>
        </Card>
      )}
      {children}
    </Page>
  );
}
