export { MachineCard } from "./machine-card";
export { PrivateHostsCard } from "./private-hosts-card";
export { PersonalWebhooksCard, TeamWebhooksCard } from "./webhooks-card";
