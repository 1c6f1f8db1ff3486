import { formatPolicy } from "@/core/policy";
import { compileSettings } from "@/core/settings";
import { getPublished } from "./latest-version";

const jsonFile = (text: string) =>
  new Response(text, { headers: { "content-type": "application/json; charset=utf-8" } });

/** The same text that `hookline pull` writes to `policy.json`. */
export async function exportPolicy(repoId: number): Promise<Response> {
  return jsonFile(formatPolicy(await getPublished(repoId)));
}

export async function exportSettings(repoId: number): Promise<Response> {
  return jsonFile(`${JSON.stringify(compileSettings(await getPublished(repoId)), null, 2)}\n`);
}
