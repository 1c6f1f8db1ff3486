import { createHash, randomBytes } from "node:crypto";

/** 256 random bits. The prefix lets redaction and secret scanners know it. */
export function newSecret(prefix = ""): string {
  return prefix + randomBytes(32).toString("base64url");
}

/** Only this is stored. A random secret needs no salt or slow hash. */
export function hashSecret(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}
