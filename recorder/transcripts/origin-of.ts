import type { Place } from "@/core/paths";
import type { Origin } from "@/core/transcripts";
import { identifyRepo } from "../project/identity";
import { checkoutAt, placeAt } from "../project/place";
import type { Project } from "../project/project";
import { readAgentType } from "./transcript-files";

/** Claude Code makes worktrees here, and has often removed one by the time that its transcript is read. */
const WORKTREE = /^[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/;
const MAX_REMEMBERED = { paths: 1000, pathLength: 1000 } as const;
const HOME_FOLDER = /^(?:\/home\/[^/]+|\/Users\/[^/]+|\/root|[a-z]:\\Users\\[^\\]+)(?=[\\/]|$)/i;

/** `formerRoot` is where the repository was when the transcript was written, if that folder is gone. */
export function originOf(transcript: string, project: Project, formerRoot?: string): Origin {
  let last: Place | undefined;
  const findPlace = (cwd: string) =>
    formerRoot ? findFormerPlace(cwd, formerRoot) : findPlaceHere(cwd, project);
  return {
    source: {
      repo: identifyRepo(project.checkout?.root ?? project.root, project.checkout),
      policyHash: project.hash,
    },
    policy: project.policy,
    engine: project.engine,
    agentType: readAgentType(transcript),
    placeOf: (cwd) => (last = last?.cwd === cwd ? last : findPlace(cwd)),
  };
}

function findPlaceHere(cwd: string, project: Project): Place {
  const root = checkoutAt(cwd, project)?.root ?? project.root;
  const place = placeAt(cwd, worktreeAt(cwd, root), process.env.TMPDIR);
  return {
    ...place,
    realpath: remember((path) => place.realpath?.(path)),
    kindOf: remember((path) => place.kindOf?.(path)),
  };
}

/** A session names the same few files again and again. */
function remember<Answer>(look: (path: string) => Answer | undefined): typeof look {
  const answers = new Map<string, Answer | undefined>();
  return (path) => {
    if (path.length > MAX_REMEMBERED.pathLength) return look(path);
    if (answers.size >= MAX_REMEMBERED.paths) answers.clear();
    if (!answers.has(path)) answers.set(path, look(path));
    return answers.get(path);
  };
}

/** This machine's disk says nothing of a folder that is gone, so rules go by names alone. */
function findFormerPlace(cwd: string, root: string): Place {
  const { home, stateDir } = placeAt(cwd, root, undefined);
  return { root: worktreeAt(cwd, root), cwd, home: HOME_FOLDER.exec(root)?.[0] ?? home, stateDir };
}

function worktreeAt(cwd: string, root: string): string {
  return root + ((cwd.startsWith(root) && WORKTREE.exec(cwd.slice(root.length))?.[0]) || "");
}
