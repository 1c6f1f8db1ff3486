import type { Identity } from "@/core/protocol";
import { ANY_CREDENTIAL, route } from "@/server/http";

export const GET = route(
  { access: "viewer", credentials: ANY_CREDENTIAL },
  ({ actor: { email, name, role } }): Identity => ({ email, name, role }),
);
