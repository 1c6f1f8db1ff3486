// Each part is imported only when it is asked for, because a one-shot hook pays for all that it loads.
const [command, ...args] = process.argv.slice(2);

if (command === "hook") void import("./hook/one-shot").then(({ runOneShot }) => runOneShot());
else if (command === "plugin-hook")
  void import("./hook/plugin").then(({ answerAsPlugin }) => answerAsPlugin());
else if (command === "resident") void import("./resident/resident").then(({ runResident }) => runResident());
else void import("./cli/run-cli").then(({ runCli }) => runCli(command, args));
