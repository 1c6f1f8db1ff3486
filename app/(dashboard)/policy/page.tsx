import { PolicyView } from "@/features/policies/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Policy" };

export default async function PolicyPage(props: PageProps) {
  await requireSignIn("/policy", props);
  return <PolicyView />;
}
