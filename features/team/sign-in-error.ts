import type { SignInError } from "@/server/auth/answer-auth";

const MESSAGES: Record<SignInError, string> = {
  CredentialsSignin: "That email and password do not match an account.",
  TooManyAttempts: "Too many attempts. Try again in 5 minutes.",
  Unverified: "Your email address is not verified with that provider. Verify it there, then try again.",
  NotAllowed:
    "Your email address has no invitation, and is not at an allowed domain. Ask an admin to invite you.",
  Removed: "You were removed from this team. Ask an admin for an invitation to your email address.",
  NotLinked:
    "Your account is not linked to that provider. Sign in with your password, then link it in Settings.",
  LinkedElsewhere: "Your email address is linked to a different account at that provider. Ask an admin.",
  SomeoneElse:
    "You are already signed in, and that account is not yours here. To link it, verify your email address with that provider. To switch to it, sign out first.",
};

/** `code` comes from the address, so it is never shown. */
export function signInError(code: string): Error {
  return new Error(
    Object.hasOwn(MESSAGES, code)
      ? MESSAGES[code as SignInError]
      : "Signing in failed. Try again. If it keeps failing, the server's log has the cause.",
  );
}
