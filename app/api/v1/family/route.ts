import { familyQuerySchema, getFamily } from "@/features/commands";
import { route } from "@/server/http";

export const GET = route({ access: "viewer", query: familyQuerySchema }, ({ query }) => getFamily(query));
