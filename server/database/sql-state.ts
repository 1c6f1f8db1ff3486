import { errorCode } from "../errors";

/** Postgres's code for why a raw query failed, which Prisma gives in its message and pg as a field. */
export function sqlStateOf(error: unknown): string | undefined {
  return /Code: `(\w{5})`/.exec(String(error))?.[1] ?? errorCode(error);
}
