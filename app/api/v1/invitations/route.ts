import { invitationSchema, invite, listInvitations } from "@/features/team";
import { route } from "@/server/http";

export const GET = route({ access: "admin" }, async () => ({ rows: await listInvitations() }));

export const POST = route({ access: "admin", body: invitationSchema }, ({ actor, body }) =>
  invite(actor, body),
);
