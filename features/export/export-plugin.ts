import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { strToU8, zipSync } from "fflate";
import { formatPolicy, hashPolicy } from "@/core/policy";
import { compilePluginHooks } from "@/core/settings";
import { getPublished } from "@/features/policies";
import { formatJson, type RuleQuery, selectRule } from "./export-policy";

const NAME = "hookline";

/** A plugin folder that is also a marketplace of one, so that it can be tried, installed or pushed as it is. */
export async function exportPlugin(repoId: number, { rule }: RuleQuery): Promise<Response> {
  const published = await getPublished(repoId);
  const { format, rules } = selectRule(published, rule);
  const policy = { format, rules };
  const description = `Enforces ${rule ? `the rule ${rule} from ` : ""}version ${published.version} of a Hookline policy.`;
  const author = { name: "Hookline" };
  // Claude Code updates an installed plugin only when its version differs.
  const version = `${published.version}.0.0-p${hashPolicy(policy)}`;
  const files = {
    ".claude-plugin/plugin.json": formatJson({ name: NAME, version, description, author }),
    ".claude-plugin/marketplace.json": formatJson({
      name: NAME,
      description,
      owner: author,
      plugins: [{ name: NAME, source: "./", description }],
    }),
    "hooks/hooks.json": formatJson({ hooks: compilePluginHooks() }),
    // Under this name, `guard-tamper` covers them wherever the plugin is installed.
    ".claude/hookline/policy.json": formatPolicy(policy),
    ".claude/hookline/hookline.mjs": await readRecorder(),
  };
  const entries = Object.entries(files).map(([path, text]) => [`${NAME}/${path}`, strToU8(text)] as const);
  return new Response(zipSync(Object.fromEntries(entries)), {
    headers: {
      "content-type": "application/zip",
      "content-disposition": `attachment; filename="${NAME}-plugin.zip"`,
    },
  });
}

/** The file that is served as /hookline.mjs. In the build, this module's address is below the web app's folder. */
function readRecorder(): Promise<string> {
  const folder = dirname(fileURLToPath(import.meta.url));
  return readFile(join(/* turbopackIgnore: true */ folder, "../../public/hookline.mjs"), "utf8");
}
