import type { Role } from "@/core/roles";
import type { TokenKind } from "../database/generated/enums";

/** The person behind a request, and the token that they came with, if not a browser session. */
export interface Actor {
  id: number;
  email: string;
  name: string;
  role: Role;
  token?: { id: number; kind: TokenKind };
}

export const actorFields = { id: true, email: true, name: true, role: true } as const;
