import { acceptanceSchema, acceptInvitation } from "@/features/team";
import { route } from "@/server/http";

export const POST = route({ access: "anyone", body: acceptanceSchema }, ({ body }) => acceptInvitation(body));
