export { ensureRepo, ensureRepos } from "./ensure-repo";
export { listRepos, repoList, type RepoRow } from "./list-repos";
