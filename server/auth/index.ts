export { emailSchema, nameSchema, passwordSchema } from "./account-fields";
export type { Actor } from "./actor";
export { issueInvitation } from "./invitations";
export { hashPassword } from "./passwords";
export { type PageProps, requireSignIn } from "./require-sign-in";
export { hashSecret, newSecret } from "./secrets";
export { authOptions, signedInActor } from "./session";
export { issueToken } from "./tokens";
