import { db } from "../database";
import type { Job } from "./job";

export const deleteExpiredJob: Job = {
  name: "delete-expired",
  intervalMs: 60_000,
  async run() {
    const where = { expiresAt: { lt: new Date() } };
    await db().login.deleteMany({ where });
    await db().invitation.deleteMany({ where });
    await db().browserSession.deleteMany({ where });
    await db().rateLimit.deleteMany({ where });
  },
};
