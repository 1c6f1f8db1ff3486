import { GatesView } from "@/features/gates/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Gates" };

export default async function GatesPage(props: PageProps) {
  await requireSignIn("/gates", props);
  return <GatesView />;
}
