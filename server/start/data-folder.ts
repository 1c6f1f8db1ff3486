import { existsSync } from "node:fs";
import { access, constants, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { newSecret } from "../auth/secrets";
import { errorCode, StartError } from "../errors";

export async function createDataFolder(folder: string): Promise<void> {
  try {
    const isNew = await mkdir(folder, { recursive: true, mode: 0o700 });
    // The folder may well be inside a repository, and must never be committed.
    if (isNew) await writeFile(join(folder, ".gitignore"), "*\n");
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new StartError(
      `Cannot write to the data folder ${folder} (${errorCode(error)}): choose another with --data.`,
    );
  }
}

export async function loadSecret(folder: string): Promise<string> {
  const file = join(folder, "secret");
  const kept = existsSync(file) && (await readFile(file, "utf8")).trim();
  if (kept) return kept;
  const secret = newSecret();
  await writeFile(file, secret, { mode: 0o600, flush: true });
  return secret;
}
