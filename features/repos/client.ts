export { InstallCommand, LocalAddressNote, LoginCommand, RECORDER_PATH } from "./install-command";
export { useRepos } from "./use-repos";
export { SetupLink } from "./setup-link";
