import { listPrices, priceKeySchema, priceSchema, removePrice, setPrice } from "@/features/usage";
import { route } from "@/server/http";

export const GET = route({ access: "viewer" }, async () => ({ rows: await listPrices() }));

export const POST = route({ access: "admin", body: priceSchema }, ({ actor, body }) => setPrice(actor, body));

export const DELETE = route({ access: "admin", body: priceKeySchema }, ({ actor, body }) =>
  removePrice(actor, body),
);
