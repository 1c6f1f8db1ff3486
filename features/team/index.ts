export {
  acceptanceSchema,
  acceptInvitation,
  findInvitation,
  hasPeople,
  invitationSchema,
  invite,
  listInvitations,
  revokeInvitation,
} from "./invitations";
export {
  decideLogin,
  findWaitingLogin,
  loginDecisionSchema,
  loginPollSchema,
  loginStartSchema,
  pollLogin,
  startLogin,
} from "./machine-login";
export { personList, removePerson, roleChangeSchema, setRole } from "./people";
export { createToken, listTokens, newTokenSchema, revokeOwnMachineToken, revokeToken } from "./tokens";
