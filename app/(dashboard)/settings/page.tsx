import { SettingsView } from "@/features/team/client";
import { PricesCard } from "@/features/usage/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Settings" };

export default async function SettingsPage(props: PageProps) {
  await requireSignIn("/settings", props);
  return (
    <SettingsView>
      <PricesCard />
    </SettingsView>
  );
}
