import { ApprovalView } from "@/features/approvals/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Approval request" };

export default async function ApprovalPage(props: PageProps & { params: Promise<{ id: string }> }) {
  const { id } = await props.params;
  await requireSignIn(`/approvals/${id}`, props);
  return <ApprovalView id={id} />;
}
