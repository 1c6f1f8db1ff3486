import { hasEvents, needsLogin } from "@/features/overview";
import { OverviewView } from "@/features/overview/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Overview" };

export default async function OverviewPage(props: PageProps) {
  const actor = await requireSignIn("/", props);
  return <OverviewView hadEvents={await hasEvents()} needsLogin={await needsLogin(actor)} />;
}
