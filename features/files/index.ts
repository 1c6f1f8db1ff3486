export { episodeList } from "./list-episodes";
export { fileList, isBreakIn, folderList } from "./list-files";
export { canChangeEpisodes, recomputeEpisodes } from "./recompute-episodes";
