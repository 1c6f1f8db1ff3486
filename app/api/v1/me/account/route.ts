import { getAccount, rename, renameSchema } from "@/features/team";
import { route } from "@/server/http";

export const GET = route({ access: "viewer" }, ({ actor }) => getAccount(actor));

export const PATCH = route({ access: "viewer", body: renameSchema }, ({ actor, body }) =>
  rename(actor, body.name),
);
