import { basename, join } from "node:path";
import * as v from "valibot";
import { digest } from "@/core/claude-code";
import { type RepoIdentity, repoSchema } from "@/core/events/schema";
import { attempt } from "../errors";
import { readJson, statOf, writePrivate } from "../machine/files";
import { privatePath } from "../machine/private-folder";
import { type Checkout, mainRootOf } from "./checkout";
import { runGit } from "./git";
import { normaliseRemote } from "./normalise-remote";

const knownSchema = v.object({ stamp: v.string(), repo: repoSchema });
const inMemory = new Map<string, v.InferOutput<typeof knownSchema>>();

/** The normalised remote, else the root commit, else (before the first commit) a hash of the folder. */
export function identifyRepo(root: string, checkout: Checkout | undefined): RepoIdentity {
  if (!checkout) return identifyFolder(root);
  const { commonFolder } = checkout;
  const stampOf = ({ key }: RepoIdentity) =>
    ["config", ...(key.startsWith("folder:") ? ["refs/heads", "logs/HEAD"] : [])]
      .map((name) => statOf(join(commonFolder, name))?.mtimeMs)
      .join();

  const pathOf = () => privatePath("repos", `${digest(commonFolder)}.json`);
  const known = inMemory.get(commonFolder) ?? readJson(pathOf(), knownSchema);
  if (known && known.stamp === stampOf(known.repo)) {
    inMemory.set(commonFolder, known);
    return known.repo;
  }
  inMemory.delete(commonFolder);
  const repo = attempt(() => askGit(checkout));
  if (!repo) return known?.repo ?? identifyFolder(mainRootOf(checkout));
  attempt(() => writePrivate(pathOf(), JSON.stringify({ stamp: stampOf(repo), repo })));
  return repo;
}

function askGit(checkout: Checkout): RepoIdentity {
  const remotes = runGit(checkout, "config", "--local", "--includes", "--get-regexp", "^remote\\..*\\.url$");
  const remote = remotes.find((line) => line.startsWith("remote.origin.url ")) ?? remotes[0];
  const key = remote && normaliseRemote(remote.slice(remote.indexOf(" ") + 1));
  if (key) return { key, name: basename(key) };

  const folder = identifyFolder(mainRootOf(checkout));
  const [commit] = runGit(checkout, "rev-list", "--first-parent", "--max-parents=0", "HEAD");
  return commit ? { key: `commit:${commit}`, name: folder.name } : folder;
}

function identifyFolder(root: string): RepoIdentity {
  return { key: `folder:${digest(root)}`, name: basename(root) || "root" };
}
