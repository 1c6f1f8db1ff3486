import { previewScrub, scrubSchema } from "@/features/privacy";
import { route } from "@/server/http";

/** A POST, so that the string is in no address, which proxies log. */
export const POST = route({ access: "admin", body: scrubSchema }, ({ body }) => previewScrub(body.text));
