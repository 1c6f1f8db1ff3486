import { publicUrl, route } from "@/server/http";
import { describeApi, type RouteModule } from "@/server/http/openapi";

// The bundler lists the routes, so a new one is described with no step of its own.
const FILES = import.meta.glob<RouteModule>("/app/**/route.ts");

export const GET = route({ access: "viewer" }, async () => {
  const loaded = Object.entries(FILES).map(async ([file, load]) => [file, await load()] as const);
  return describeApi(Object.fromEntries(await Promise.all(loaded)), await publicUrl());
});
