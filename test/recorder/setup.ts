import { expect, onTestFinished } from "vitest";
import { sessionOn, setGates } from "../support/gates";
import { Machine, type MachineOptions } from "../support/machine";
import { StubServer } from "../support/stub-server";

export function newMachine(options?: MachineOptions) {
  const machine = new Machine(options);
  onTestFinished(() => machine.dispose());
  return machine;
}

export async function newServer() {
  const server = await StubServer.start();
  onTestFinished(() => server.down());
  return server;
}

/** A machine with Hookline installed and no server. */
export async function installed(rules?: object[], options?: MachineOptions) {
  const machine = newMachine(options);
  await machine.run("init");
  if (rules) machine.setRules(rules);
  return machine;
}

export async function connected(...initArgs: string[]) {
  const server = await newServer();
  const machine = newMachine();
  await machine.connect(server, ...initArgs);
  return { machine, server };
}

/** Starts the resident process with a first hook, which records one prompt. */
export async function warmUp(machine: Machine) {
  await machine.fire(machine.payload("UserPromptSubmit-prompt"));
  return machine.resident();
}

export const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 40_000, interval: 20 });

export const decisionOf = (result: { answer: any }) => result.answer?.hookSpecificOutput?.permissionDecision;

export const forcePushAt = (stage: string) => [{ id: "git-force-push", stage }];

export function commitAll(machine: Machine) {
  machine.git("add", "-A");
  machine.git("commit", "-qm", "Save");
}

export async function gated(gates: object[], fields?: object) {
  const machine = await installed();
  await setGates(machine, gates, fields);
  commitAll(machine);
  return { machine, session: sessionOn(machine) };
}
