export { EPISODE_COLUMNS, episodesQuerySchema, listEpisodes } from "./list-episodes";
export { FILE_COLUMNS, filesQuerySchema, listFiles } from "./list-files";
export { canChangeEpisodes, recomputeEpisodes } from "./recompute-episodes";
