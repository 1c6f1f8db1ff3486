import "@/ui/theme.css";
import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { Providers } from "@/ui/providers";

export const metadata: Metadata = { title: { default: "Hookline", template: "%s · Hookline" } };

export default async function RootLayout({ children }: { children: ReactNode }) {
  // A page that was rendered at build time would have no nonce, and none of its scripts would run.
  await connection();
  return (
    <html lang="en" className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
