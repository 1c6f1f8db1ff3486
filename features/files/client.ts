export { FilesView } from "./files-view";
export { TopFiles } from "./top-files";
