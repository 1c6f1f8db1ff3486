import { EPISODE_COLUMNS, episodesQuerySchema, listEpisodes } from "@/features/files";
import { answerList, route } from "@/server/http";

export const GET = route({ access: "viewer", query: episodesQuerySchema }, ({ query }) =>
  answerList(query, { name: "episodes", columns: EPISODE_COLUMNS }, (page) => listEpisodes(query, page)),
);
