import { ApprovalList } from "@/features/approvals/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Approvals" };

export default async function ApprovalsPage(props: PageProps) {
  await requireSignIn("/approvals", props);
  return <ApprovalList />;
}
