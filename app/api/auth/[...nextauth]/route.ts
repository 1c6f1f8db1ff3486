import type { NextRequest } from "next/server";
import { answerAuth } from "@/server/auth/answer-auth";

async function handle(request: NextRequest, { params }: { params: Promise<{ nextauth: string[] }> }) {
  return answerAuth(request, (await params).nextauth);
}

export { handle as GET, handle as POST };
