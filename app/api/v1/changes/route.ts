import { submissionSchema, submitChange } from "@/features/policies";
import { route } from "@/server/http";

export const POST = route({ access: "member", body: submissionSchema }, ({ actor, body }) =>
  submitChange(actor, body),
);
