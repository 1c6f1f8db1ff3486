export { GatesView } from "./gates-view";
