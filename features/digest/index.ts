export { digestJob } from "./digest-job";
