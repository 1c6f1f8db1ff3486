export { episodeList } from "./list-episodes";
export { fileList, fileParts, folderList } from "./list-files";
export { canChangeEpisodes, recomputeEpisodes } from "./recompute-episodes";
