import { personList } from "@/features/team";
import { listRoute } from "@/server/http";

export const GET = listRoute(personList);
