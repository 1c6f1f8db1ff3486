import { revokeOwnMachineToken } from "@/features/team";
import { ANY_CREDENTIAL, route } from "@/server/http";

export const DELETE = route({ access: "viewer", credentials: ANY_CREDENTIAL }, ({ actor }) =>
  revokeOwnMachineToken(actor),
);
