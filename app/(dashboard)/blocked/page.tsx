import { BlockedView } from "@/features/blocked/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Blocked attempts" };

export default async function BlockedPage(props: PageProps) {
  await requireSignIn("/blocked", props);
  return <BlockedView />;
}
