import "@/ui/theme.css";
import type { Metadata } from "next";
import { headers } from "next/headers";
import type { ReactNode } from "react";
import { Providers } from "@/ui/providers";
import { mono, sans } from "./fonts";

export const metadata: Metadata = { title: { default: "Hookline", template: "%s · Hookline" } };

export default async function RootLayout({ children }: { children: ReactNode }) {
  // This also keeps every page from being rendered at build time, with no nonce for its scripts.
  const nonce = (await headers()).get("content-security-policy")?.match(/'nonce-([^']+)'/)?.[1];
  return (
    <html lang="en" className={`${sans.variable} ${mono.variable}`}>
      <body>
        <Providers nonce={nonce}>{children}</Providers>
      </body>
    </html>
  );
}
