export { InstallCommand, isExposed, RECORDER_PATH } from "./install-command";
export { useRepos } from "./use-repos";
