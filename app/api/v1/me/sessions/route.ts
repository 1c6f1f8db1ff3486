import { endOtherSessions } from "@/features/team";
import { route } from "@/server/http";

export const DELETE = route({ access: "viewer", credentials: ["session"] }, ({ actor }) =>
  endOtherSessions(actor),
);
