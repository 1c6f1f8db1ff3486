import { SessionView } from "@/features/sessions/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Session" };

export default async function SessionPage(props: PageProps & { params: Promise<{ id: string }> }) {
  const { id } = await props.params;
  await requireSignIn(`/sessions/${id}`, props);
  return <SessionView id={decodeURIComponent(id)} />;
}
