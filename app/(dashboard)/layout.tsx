import type { ReactNode } from "react";
import { signedInActor } from "@/server/auth";
import { hiddenNames } from "@/server/hidden-names";
import { publicUrl } from "@/server/http";
import { runtime } from "@/server/runtime";
import { LiveUpdates } from "@/ui/live";
import { ViewerProvider } from "@/ui/viewer";
import { Sidebar } from "./sidebar";

export default async function DashboardLayout({ children }: { children: ReactNode }) {
  const actor = await signedInActor();
  // The page, which knows its own address, sends a stranger to sign in.
  if (!actor) return children;
  return (
    <ViewerProvider
      viewer={{ ...actor, serverUrl: await publicUrl(), areNamesHidden: await hiddenNames.read() }}
    >
      <LiveUpdates />
      <div className="md:flex">
        <Sidebar />
        <main className="min-w-0 flex-1">
          {runtime().isDemo && (
            <p className="border-b border-warn-fill/40 bg-warn-fill/10 px-4 py-1.5 text-center text-xs">
              This is a demo. The team and all of its data are made up.
            </p>
          )}
          {children}
        </main>
      </div>
    </ViewerProvider>
  );
}
