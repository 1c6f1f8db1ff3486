// @ts-check
import { createHash } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const ROOT = join(import.meta.dirname, "..");

/** Stands for the build's hash while the text that is to be hashed is made. */
const UNHASHED = "hookline-unhashed";

/** @param {import("esbuild").BuildOptions} options */
async function bundle(options) {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    bundle: true,
    platform: "node",
    target: "node20",
    // jsonc-parser's `main` is a UMD file whose own imports cannot be followed.
    mainFields: ["module", "main"],
    ...options,
    write: false,
  });
  return outputFiles.map(({ text }) => text).join("");
}

/** Evaluated here, so that the schema converter stays out of the recorder. */
async function makePolicySchema() {
  const source = await bundle({ entryPoints: ["core/policy/json-schema.ts"], format: "esm" });
  const { policyJsonSchema } = await import(
    `data:text/javascript;base64,${Buffer.from(source).toString("base64")}`
  );
  return JSON.stringify(policyJsonSchema());
}

/** The shell parser is a third of the recorder, and the long names of its private members are 7 KB of that. */
async function matchParserInternals() {
  const declarations = await readFile(join(ROOT, "node_modules/unbash/dist/lexer.d.ts"), "utf8");
  // Short names, such as `current`, could also be fields that are stored or sent.
  const names = [...declarations.matchAll(/private (_\w+|\w{13,})/g)].map(([, name]) => name);
  return new RegExp(`^(?:${names.join("|")})$`);
}

/** Writes the recorder as one file with no dependencies. The same source gives the same bytes. @param {string} outfile */
export async function buildRecorder(outfile) {
  const { version } = JSON.parse(await readFile(join(ROOT, "package.json"), "utf8"));
  const launcher = await readFile(join(ROOT, "recorder/launcher.sh"), "utf8");
  const code = await bundle({
    entryPoints: ["recorder/main.ts"],
    // Node's own modules then load by `require`, each only when its command runs.
    format: "cjs",
    supported: { "dynamic-import": false },
    minify: true,
    mangleProps: await matchParserInternals(),
    define: {
      BUILT_VERSION: JSON.stringify(version),
      BUILT_HASH: JSON.stringify(UNHASHED),
      BUILT_LAUNCHER: JSON.stringify(launcher.replaceAll("\r\n", "\n")),
      BUILT_POLICY_SCHEMA: JSON.stringify(await makePolicySchema()),
    },
  });
  const unhashed = [
    "#!/usr/bin/env node",
    // The launcher reads the hash from this line.
    `// hookline ${version} ${UNHASHED}`,
    "// Generated: the Hookline recorder and its commands. MIT licence.",
    'import { createRequire } from "node:module";',
    'import { fileURLToPath } from "node:url";',
    // The launcher also runs this function by itself, from V8's code cache.
    "(function (require, __filename) {",
    // esbuild leaves other characters in regular expressions, and V8 reads plain ASCII faster.
    code.replace(/[^\0-\x7f]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`),
    "})(createRequire(import.meta.url), fileURLToPath(import.meta.url));\n",
  ].join("\n");
  const text = unhashed.replaceAll(
    UNHASHED,
    createHash("sha256").update(unhashed).digest("hex").slice(0, 16),
  );

  await mkdir(dirname(outfile), { recursive: true });
  const draft = `${outfile}.${process.pid}`;
  await writeFile(draft, text, { mode: 0o755 });
  await rename(draft, outfile);
}

if (process.argv[1] === import.meta.filename) await buildRecorder(join(ROOT, "dist/hookline.mjs"));
