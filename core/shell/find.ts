import { isAmong } from "./tables";
import { joinWords, literal, type Word } from "./word";

/** What `find` does. What it selects is written as globs, or as the folder itself where that is everything. */
interface FindReading {
  printed: Word[];
  deleted: Word[];
  commands: { words: Word[]; selected: Word[] }[];
}

/** One way for a file to pass the tests so far. Tests that only narrow, such as `-mtime`, are left out. */
interface Selection {
  name?: Word;
  path?: Word;
}

const TESTS_WITH_VALUE = `-type -xtype -maxdepth -mindepth -mtime -mmin -atime -amin -ctime -cmin -newer -newermt
  -anewer -cnewer -size -perm -user -group -uid -gid -links -inum -samefile  -regextype -lname -fstype
  -printf -fprint -fprint0 -fls`;

const MAX_SELECTIONS = 64;
const MAX_GLOBS = 1000;
const MAX_GROUP_DEPTH = 16;

function toGlob(start: Word, { name, path }: Selection): Word {
  if (!name && !path) return start;
  let text = start.text.replace(/\/$/, "");
  if (path) text = path.text.startsWith("*") ? `${text}/**/${path.text.replace(/^\*\/?/, "")}` : path.text;
  if (name) text = `${text.replace(/\/\*$/, "")}/**/${name.text}`;
  return { ...joinWords([start, name ?? start, path ?? start]), text, isGlob: true };
}

/** Only the simplest expressions say what `-name` would: `.*\.pyc` . */
function regExpToName(word: Word | undefined): Word | undefined {
  const [, slash, name] = /^\.\*(\/?)((?:\\\.|[\w-])+)\$?$/.exec(word?.text ?? "") ?? [];
  return word && name ? { ...word, text: (slash ? "" : "*") + name.replaceAll("\\", "") } : undefined;
}

export function readFind(args: readonly Word[]): FindReading {
  let at = 0;
  while (/^-[HLPEXdsx]$|^-O\d$/.test(args[at]?.text ?? "")) at++;
  const starts: Word[] = [];
  for (let word = args[at]; word && !/^[-(!]/.test(word.text); word = args[++at]) starts.push(word);
  if (starts.length === 0) starts.push(literal("."));

  const reading: FindReading = { printed: [], deleted: [], commands: [] };
  // Past the limit an action is taken to select everything, which can only make a rule stricter.
  let globs = 0;
  const select = (selections: Selection[]) => {
    if (globs > MAX_GLOBS) return [literal("/")];
    globs += starts.length * selections.length;
    return globs > MAX_GLOBS
      ? starts
      : starts.flatMap((start) => selections.map((selection) => toGlob(start, selection)));
  };

  const readCommand = () => {
    const start = at;
    while (at < args.length && !isAmong(args[at]?.text, "; +")) at++;
    return args.slice(start, at++);
  };

  const readGroup = (inherited: Selection[], depth: number): Selection[] => {
    const passed: Selection[] = [];
    let current = inherited;
    let isNegated = false;
    for (let word = args[at++]; word && word.text !== ")"; word = args[at++]) {
      const { text } = word;
      let narrowed = current;
      if (text === "-o" || text === "-or" || text === ",") {
        passed.push(...current);
        narrowed = inherited;
      } else if (text === "(" && depth < MAX_GROUP_DEPTH) narrowed = readGroup(current, depth + 1);
      else if (isAmong(text, "-name -iname -path -ipath -wholename")) {
        const test = { [/^-i?name$/.test(text) ? "name" : "path"]: args[at++] };
        narrowed = current.map((selection) => ({ ...selection, ...test }));
      } else if (text === "-regex" || text === "-iregex") {
        const name = regExpToName(args[at++]);
        if (name) narrowed = current.map((selection) => ({ ...selection, name }));
      } else if (text === "-delete") reading.deleted = reading.deleted.concat(select(current));
      else if (isAmong(text, "-print -print0")) reading.printed = reading.printed.concat(select(current));
      else if (isAmong(text, "-exec -execdir -ok -okdir")) {
        reading.commands.push({ words: readCommand(), selected: select(current) });
      } else if (isAmong(text, TESTS_WITH_VALUE)) at++;

      if (!isNegated) current = narrowed;
      isNegated = text === "!" || text === "-not";
    }
    passed.push(...current);
    return passed.length > MAX_SELECTIONS ? [{}] : passed;
  };

  const selections = readGroup([{}], 0);
  if (reading.printed.length === 0) reading.printed = select(selections);
  return reading;
}
