import { db } from "@/server/database";
import { Refusal } from "@/server/errors";
import { route } from "@/server/http";

export const GET = route({ access: "anyone" }, async () => {
  await db().$queryRaw`SELECT 1`.catch(() => {
    throw new Refusal(503, "The database is not answering.");
  });
  return { status: "ok" };
});
