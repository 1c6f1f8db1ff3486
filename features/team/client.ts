export { JoinForm, SignInForm } from "./account-forms";
export { ConnectMachine } from "./connect-machine";
export { SettingsView } from "./settings-view";
export { usePeople } from "./use-people";
