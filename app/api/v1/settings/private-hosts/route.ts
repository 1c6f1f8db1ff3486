import { privateHosts, privateHostsSchema } from "@/features/notifications";
import { db } from "@/server/database";
import { route } from "@/server/http";

export const GET = route({ access: "admin" }, () => privateHosts.read());

export const PATCH = route({ access: "admin", body: privateHostsSchema }, ({ actor, body }) =>
  db().$transaction((transaction) => privateHosts.write(transaction, actor, body)),
);
