import { createToken, listTokens, newTokenSchema } from "@/features/team";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", showsNames: true }, async ({ actor }) => ({
  rows: await listTokens(actor),
}));

export const POST = route({ access: "viewer", body: newTokenSchema }, ({ actor, body }) =>
  createToken(actor, body),
);
