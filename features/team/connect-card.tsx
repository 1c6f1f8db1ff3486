"use client";
import { InstallCommand, LoginCommand } from "@/features/repos/client";
import { Card } from "@/ui/card";
import { useViewer } from "@/ui/viewer";

export function ConnectCard() {
  const { role } = useViewer();
  if (role === "viewer") return null;
  return (
    <Card title="Connect">
      <div className="flex flex-col gap-3 p-4">
        <p>In a repository that already has Hookline:</p>
        <LoginCommand />
        <p>To add it to another repository:</p>
        <InstallCommand />
      </div>
    </Card>
  );
}
