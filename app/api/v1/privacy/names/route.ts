import { namesSchema, readNames, setNames } from "@/features/privacy";
import { route } from "@/server/http";

export const GET = route({ access: "viewer" }, readNames);

export const PATCH = route({ access: "admin", body: namesSchema }, ({ actor, body }) =>
  setNames(actor, body),
);
