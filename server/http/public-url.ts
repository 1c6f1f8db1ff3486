import { headers } from "next/headers";
import { runtime } from "../runtime";

/** The address to put in links and commands, with no final slash. */
export async function publicUrl(): Promise<string> {
  const request = await headers();
  return (
    runtime().publicUrl ??
    `${request.get("x-forwarded-proto") === "https" ? "https" : "http"}://${request.get("host")}`
  );
}
