/** Every route and page under app/. */
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const filesNamed = (name: RegExp) =>
  readdirSync("app", { recursive: true, encoding: "utf8" }).filter((file) => name.test(file));
export const sourceOf = (file: string) => readFileSync(join("app", file), "utf8");
const pathOf = (file: string) =>
  join("/", dirname(file))
    .replace(/\/\([\w-]+\)/g, "")
    .replace(/\[(\w+)\]/g, "{$1}") || "/";
export const filled = (path: string) => path.replace(/\{\w+\}/g, "999");

/** Read from the source and not from the server, which knows only of routes that declare their access. */
export const routeFiles = filesNamed(/\broute\.\w+$/).filter(
  (file) => !file.startsWith("api/auth/[...nextauth]"),
);
export const methodsOf = (file: string) =>
  new Set(sourceOf(file).match(/\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b(?= *[=(,}:])/g));
export const routes = routeFiles.flatMap((file) =>
  [...methodsOf(file)].map((method) => `${method} ${pathOf(file)}`),
);

const sections = [
  ...sourceOf("(dashboard)/settings/sections.ts").matchAll(/slug: "([\w-]+)",[^}]*?access: "(\w+)"/g),
];
export const pages = [
  ...filesNamed(/\bpage\.\w+$/).map((file) => ({
    path: pathOf(file),
    access: sourceOf(file).includes("await requireSignIn(") ? "viewer" : undefined,
  })),
  ...sections.map(([, slug, access]) => ({ path: `/settings/${slug}`, access })),
];
