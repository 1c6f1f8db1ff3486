import { EventsView } from "@/features/events/client";
import { type PageProps, requireSignIn } from "@/server/auth";

export const metadata = { title: "Events" };

export default async function EventsPage(props: PageProps) {
  await requireSignIn("/events", props);
  return <EventsView />;
}
