import { route } from "@/server/http";

/** Readiness. While the server starts, stops or has lost its database, it answers 503 before any route is reached. */
export const GET = route({ access: "anyone" }, () => ({ status: "ok" }));
