export { episodeList } from "./list-episodes";
export { fileList, isBreakIn, folderList } from "./list-files";
export { canChangeEpisodes, IS_PAST_RETENTION, recomputeEpisodes } from "./recompute-episodes";
