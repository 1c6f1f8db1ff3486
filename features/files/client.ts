export { FilesView, TopFiles } from "./files-view";
