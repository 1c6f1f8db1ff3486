import { redirect } from "next/navigation";
import { type PageProps, requireSignIn } from "@/server/auth";

export default async function SettingsPage(props: PageProps) {
  await requireSignIn("/settings", props);
  redirect("/settings/team");
}
