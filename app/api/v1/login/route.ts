import { loginStartSchema, startLogin } from "@/features/team";
import { route } from "@/server/http";

export const POST = route({ access: "anyone", body: loginStartSchema }, ({ body }) =>
  startLogin(body.machine),
);
