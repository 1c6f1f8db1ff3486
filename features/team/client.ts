export { AccountCards } from "./account-cards";
export { JoinForm, SignInForm } from "./account-forms";
export { ConnectMachine } from "./connect-machine";
export { ConnectCard } from "./connect-card";
export { DomainsCard } from "./domains-card";
export { PeopleCard } from "./people-card";
export { TokensCard } from "./tokens-card";
export { useFilterablePeople, usePeople } from "./use-people";
