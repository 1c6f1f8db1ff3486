import { CoverageView } from "@/features/coverage/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Coverage" };

export default async function CoveragePage(props: PageProps) {
  await requireSignIn("/coverage", props);
  return <CoverageView />;
}
