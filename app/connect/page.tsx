import { hasRole } from "@/core/roles";
import { findWaitingLogin } from "@/features/team";
import { ConnectMachine } from "@/features/team/client";
import { type PageProps, requireSignIn } from "@/server/auth";
import { SoloPage } from "@/ui/solo-page";

export const metadata = { title: "Connect a machine" };

export default async function ConnectPage(props: PageProps) {
  const { role, email } = await requireSignIn("/connect", props);
  if (!hasRole(role, "member"))
    return <SoloPage title="A viewer cannot connect a machine" lead="Ask an admin for the member role." />;
  const login = await findWaitingLogin(String((await props.searchParams).code));
  if (!login)
    return (
      <SoloPage
        title="This code no longer works"
        lead="It has been used or has expired. Run the login command again."
      />
    );
  return <ConnectMachine {...login} email={email} />;
}
