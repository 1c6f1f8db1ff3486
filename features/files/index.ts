export { episodeList } from "./list-episodes";
export { fileList, folderList } from "./list-files";
export { canChangeEpisodes, recomputeEpisodes } from "./recompute-episodes";
