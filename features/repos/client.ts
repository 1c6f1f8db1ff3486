export { InstallCommand, isExposed, LocalAddressNote, LoginCommand, RECORDER_PATH } from "./install-command";
export { useRepos } from "./use-repos";
