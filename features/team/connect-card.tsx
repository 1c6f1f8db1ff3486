"use client";
import { InstallCommand, isExposed, RECORDER_PATH } from "@/features/repos/client";
import { Card } from "@/ui/card";
import { CopyBlock } from "@/ui/copy-block";
import { useViewer } from "@/ui/viewer";

export function ConnectCard() {
  const { role, serverUrl } = useViewer();
  if (role === "viewer") return null;
  return (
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
  );
}
