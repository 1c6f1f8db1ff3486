import { CommandsView } from "@/features/commands/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Commands" };

export default async function CommandsPage(props: PageProps) {
  await requireSignIn("/commands", props);
  return <CommandsView />;
}
