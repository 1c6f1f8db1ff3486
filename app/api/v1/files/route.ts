import { FILE_COLUMNS, filesQuerySchema, listFiles } from "@/features/files";
import { answerList, route } from "@/server/http";

export const GET = route({ access: "viewer", query: filesQuerySchema }, ({ query }) =>
  answerList(query, { name: "files", columns: FILE_COLUMNS }, (page) => listFiles(query, page)),
);
