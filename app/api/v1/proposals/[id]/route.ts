import { acceptProposal, dropProposal } from "@/features/policies";
import { idParams, route } from "@/server/http";

export const POST = route({ access: "admin", params: idParams }, ({ actor, params }) =>
  acceptProposal(actor, params.id),
);

export const DELETE = route({ access: "member", params: idParams }, ({ actor, params }) =>
  dropProposal(actor, params.id),
);
