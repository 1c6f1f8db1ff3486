import { SessionsView } from "@/features/sessions/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Sessions" };

export default async function SessionsPage(props: PageProps) {
  await requireSignIn("/sessions", props);
  return <SessionsView />;
}
