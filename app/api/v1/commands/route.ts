import { COMMAND_COLUMNS, commandsQuerySchema, listCommands } from "@/features/commands";
import { answerList, route } from "@/server/http";

export const GET = route({ access: "viewer", query: commandsQuerySchema }, ({ query }) =>
  answerList(query, { name: "commands", columns: COMMAND_COLUMNS }, (page) => listCommands(query, page)),
);
