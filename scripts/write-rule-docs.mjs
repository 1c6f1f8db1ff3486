// Writes docs/rules.md from the built-in rules and their tables of cases.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

// Node 20 cannot import TypeScript, so the renderer is bundled first.
const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("../core/rules/rule-docs.ts", import.meta.url))],
  bundle: true,
  format: "esm",
  write: false,
});
const source = outputFiles.map(({ text }) => text).join("");
/** @type {typeof import("../core/rules/rule-docs")} */
const { renderRuleDocs } = await import(`data:text/javascript,${encodeURIComponent(source)}`);

writeFileSync(new URL("../docs/rules.md", import.meta.url), renderRuleDocs());
