import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUNDLE_PATH, LAUNCHER, POLICY_SCHEMA } from "../build";
import { writeShared } from "../machine/files";
import { installPaths } from "../project/install-paths";

/** bash cannot run a launcher with CRLF, and nobody should be asked to review the bundle's diff. */
const GIT_ATTRIBUTES = `* text eol=lf
hook linguist-generated
hookline.mjs linguist-generated -diff
policy.schema.json linguist-generated
`;

export function readOwnBundle(): string {
  return readFileSync(BUNDLE_PATH, "utf8");
}

/** Puts this recorder, and the files that go with it, into a repository. */
export function writeRecorderFiles(root: string): void {
  const { folder, bundle, launcher } = installPaths(root);
  writeShared(bundle, readOwnBundle());
  writeShared(launcher, LAUNCHER);
  writeShared(join(folder, "policy.schema.json"), `${JSON.stringify(JSON.parse(POLICY_SCHEMA), null, 2)}\n`);
  writeShared(join(folder, ".gitattributes"), GIT_ATTRIBUTES);
  writeShared(join(folder, ".gitignore"), "installed.local.json\n");
}
