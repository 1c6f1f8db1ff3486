import Link from "next/link";
import { redirect } from "next/navigation";
import { listProviders, openInvitation } from "@/features/team";
import { JoinForm } from "@/features/team/client";
import type { PageProps } from "@/server/auth";
import { TooManyAttempts } from "@/server/http";
import { buttonClass } from "@/ui/button";
import { SoloPage } from "@/ui/solo-page";

export const metadata = { title: "Join" };

type Props = PageProps & { params: Promise<{ secret: string }> };

export default async function InvitePage({ params, searchParams }: Props) {
  // A provider sends people back here once they are signed in.
  if ((await searchParams).joined) redirect("/");
  const { secret } = await params;
  const invitation = await openInvitation(secret).catch((error: unknown) => {
    if (error instanceof TooManyAttempts) return error;
    throw error;
  });
  if (invitation instanceof TooManyAttempts)
    return <SoloPage title="Wait a moment" lead={invitation.message} />;
  if (!invitation) {
    return (
      <SoloPage
        title="This link no longer works"
        lead="It has been used, was revoked or has expired. Ask an admin for a new one."
      >
        <Link href="/sign-in" className={buttonClass({ size: "large" })}>
          Sign in
        </Link>
      </SoloPage>
    );
  }
  const heading =
    invitation.inviterId === null
      ? { title: "Create the admin account", lead: "You can invite your team next." }
      : { title: "Join your team", lead: `You are invited with the ${invitation.role} role.` };
  return (
    <SoloPage {...heading}>
      <JoinForm providers={listProviders()} secret={secret} email={invitation.email} />
    </SoloPage>
  );
}
