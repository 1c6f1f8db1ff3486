import type { Policy } from "@/core/policy";
import { Refusal } from "@/server/errors";

/** Core's editing functions throw a sentence that is meant for the person. */
export function orRefuse(status: number, edit: () => Policy): Policy {
  try {
    return edit();
  } catch (error) {
    throw error instanceof Error ? new Refusal(status, error.message) : error;
  }
}
