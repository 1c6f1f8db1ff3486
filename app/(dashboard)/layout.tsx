import type { ReactNode } from "react";
import { signedInActor } from "@/server/auth";
import { publicUrl } from "@/server/http";
import { ViewerProvider } from "@/ui/viewer";
import { Sidebar } from "./sidebar";

export default async function DashboardLayout({ children }: { children: ReactNode }) {
  const actor = await signedInActor();
  // The page, which knows its own address, sends a stranger to sign in.
  if (!actor) return children;
  return (
    <ViewerProvider viewer={{ ...actor, serverUrl: await publicUrl() }}>
      <div className="md:flex">
        <Sidebar />
        <main className="min-w-0 flex-1">{children}</main>
      </div>
    </ViewerProvider>
  );
}
