import { FilesView } from "@/features/files/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Broken files" };

export default async function FilesPage(props: PageProps) {
  await requireSignIn("/files", props);
  return <FilesView />;
}
