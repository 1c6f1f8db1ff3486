export { NamesCard } from "./names-card";
