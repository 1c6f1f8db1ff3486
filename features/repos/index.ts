export { ensureRepo } from "./ensure-repo";
export { listRepos, type RepoRow } from "./list-repos";
