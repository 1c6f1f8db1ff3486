import { existsSync } from "node:fs";
import { access, constants, mkdir, readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { newSecret } from "../auth/secrets";
import { errorCode, StartError } from "../errors";

/** The same from any working folder. A clone keeps its own; an installed package is replaced by each upgrade. */
export function defaultDataFolder(env: NodeJS.ProcessEnv): string {
  const root = fileURLToPath(new URL("..", import.meta.url));
  if (existsSync(join(root, "next.config.mjs"))) return join(root, ".hookline-data");
  return join(env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "hookline-server");
}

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
