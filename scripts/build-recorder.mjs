// @ts-check
import { createHash } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { build } from "esbuild";

const ROOT = join(import.meta.dirname, "..");

/** Of all that the recorder holds. It is copied into other repositories, so it carries them along. */
const LICENCES = {
  hookline: "LICENSE",
  "@noble/hashes": "node_modules/@noble/hashes/LICENSE",
  "jsonc-parser": "node_modules/jsonc-parser/LICENSE.md",
  leven: "node_modules/leven/license",
  unbash: "node_modules/unbash/LICENSE",
  valibot: "node_modules/valibot/LICENSE.md",
};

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

/**
 * The engine (`core/` and the shell parser) is most of the recorder and does no I/O, so it is stored compressed.
 * All that touches files, processes or the network stays plain text, which a team can search before committing it.
 * @param {string} code The rest of the recorder, which requires the engine's modules by name.
 */
async function packEngine(code) {
  const names = new Set([...code.matchAll(/require\(("@\/core\/[^"]+")\)/g)].map(([, name]) => name));
  const source = await bundle({
    stdin: {
      contents: `module.exports = { ${[...names].map((name) => `${name}: () => require(${name})`).join()} }`,
      resolveDir: ROOT,
    },
    format: "iife",
    globalName: "engine",
    minify: true,
  });
  return brotliCompressSync(toAscii(`(() => { ${source}; return engine; })()`)).toString("base64");
}

/** esbuild leaves other characters in regular expressions, and V8 reads plain ASCII faster. @param {string} code */
function toAscii(code) {
  return code.replace(/\P{ASCII}/gu, (char) =>
    char.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}

async function readLicences() {
  const texts = Object.entries(LICENCES).map(
    async ([name, path]) => `${name}\n\n${await readFile(join(ROOT, path), "utf8")}`,
  );
  return (await Promise.all(texts)).join("\n").replaceAll("\r\n", "\n");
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
    external: ["@/core/*"],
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
    "// Generated: the Hookline recorder and its commands. Licences are at the end.",
    'import { createRequire } from "node:module";',
    'import { fileURLToPath } from "node:url";',
    'import { brotliDecompressSync } from "node:zlib";',
    "// The one packed part is the engine, which reads commands and judges them. It does no I/O.",
    'const unpack = (packed) => (0, eval)(brotliDecompressSync(Buffer.from(packed, "base64")).toString());',
    // The launcher also runs this function by itself, from V8's code cache.
    "(function (requireFromNode, __filename) {",
    `const engine = unpack("${await packEngine(code)}"), loaded = {};`,
    "const require = (name) => (loaded[name] ??= engine[name]?.() ?? requireFromNode(name));",
    toAscii(code),
    "})(createRequire(import.meta.url), fileURLToPath(import.meta.url));",
    `/*\n${await readLicences()}\n*/\n`,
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
