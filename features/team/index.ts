export {
  changePassword,
  endOtherSessions,
  getAccount,
  listProviders,
  passwordChangeSchema,
  rename,
  renameSchema,
} from "./account";
export {
  acceptanceSchema,
  acceptInvitation,
  hasPeople,
  invitationSchema,
  invite,
  listInvitations,
  openInvitation,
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
