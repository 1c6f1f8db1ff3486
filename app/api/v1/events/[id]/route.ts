import { eventParams, getEvent } from "@/features/events";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", params: eventParams }, ({ params }) => getEvent(params.id));
