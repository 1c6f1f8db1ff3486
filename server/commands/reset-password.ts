import { audit } from "../audit";
import { endSessions } from "../auth/end-sessions";
import { hashPassword } from "../auth/passwords";
import { newSecret } from "../auth/secrets";
import { defineCommand } from "../console/define-command";
import { withDatabase } from "../console/with-database";
import { db } from "../database";
import { StartError } from "../errors";

export default defineCommand({
  name: "reset-password",
  operand: "EMAIL",
  summary:
    "Gives a person a new, random password and signs them out of every browser. The server may be running.",
  async run({ operand, storage }) {
    const email = operand.trim().toLowerCase();
    // Made here, so that no password is left in a shell's history or shown in the process list.
    const password = newSecret().slice(0, 24);
    const passwordHash = await hashPassword(password);
    await withDatabase(storage, () => setPassword(email, passwordHash));
    return {
      email,
      password,
      text: `The password of ${email} is now:\n\n  ${password}\n\nThey can change it in Settings, under Account. Their tokens still work.`,
    };
  },
});

function setPassword(email: string, passwordHash: string): Promise<void> {
  return db().$transaction(async (transaction) => {
    const person = await transaction.person.findUnique({ where: { email, isPerson: true } });
    if (!person) throw new StartError(`Nobody has the address ${email}. Check its spelling.`);
    if (person.removedAt)
      throw new StartError(`${email} was removed. An invitation to that address brings them back.`);
    await transaction.person.update({ where: { id: person.id }, data: { passwordHash } });
    await endSessions(transaction, person.id);
    // They have probably used up their attempts, and the hashed keys do not say which are theirs.
    await transaction.rateLimit.deleteMany();
    await audit(transaction, null, "member.password-reset", { email });
  });
}
