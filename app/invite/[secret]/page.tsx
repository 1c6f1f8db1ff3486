import Link from "next/link";
import { findInvitation } from "@/features/team";
import { JoinForm } from "@/features/team/client";
import { buttonClass } from "@/ui/button";
import { SoloPage } from "@/ui/solo-page";

export const metadata = { title: "Join" };

export default async function InvitePage({ params }: { params: Promise<{ secret: string }> }) {
  const { secret } = await params;
  const invitation = await findInvitation(secret);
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
      <JoinForm secret={secret} email={invitation.email} />
    </SoloPage>
  );
}
