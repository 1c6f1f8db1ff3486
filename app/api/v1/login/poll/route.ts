import { loginPollSchema, pollLogin } from "@/features/team";
import { route } from "@/server/http";

export const POST = route({ access: "anyone", body: loginPollSchema }, ({ body }) => pollLogin(body.secret));
