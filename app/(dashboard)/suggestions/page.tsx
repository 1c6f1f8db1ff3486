import { SuggestionsView } from "@/features/suggestions/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Suggestions" };

export default async function SuggestionsPage(props: PageProps) {
  await requireSignIn("/suggestions", props);
  return <SuggestionsView />;
}
