import { allowedDomains, allowedDomainsSchema } from "@/server/auth";
import { db } from "@/server/database";
import { route } from "@/server/http";

export const GET = route({ access: "admin" }, () => allowedDomains.read());

export const POST = route({ access: "admin", body: allowedDomainsSchema }, ({ actor, body }) =>
  db().$transaction((transaction) => allowedDomains.write(transaction, actor, body)),
);
