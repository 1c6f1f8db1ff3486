// @ts-check
import { join } from "node:path";
import { build } from "esbuild";

/** Loads TypeScript that imports the project's own. @param {string} path From this folder. */
export async function importTypeScript(path) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, path)],
    bundle: true,
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
    write: false,
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0]?.text ?? "").toString("base64")}`);
}
