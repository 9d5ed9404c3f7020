import { asMap, asText, dig } from './data';
import { isVirtualenv, isWorthSearching } from './discover';
import type { Host } from './host';
import type { Layout } from './layout';
import type { Data } from './node';
import { ancestry, childPath } from './paths';
import type { Evaluate } from './values';
import { readYaml } from './yaml-data';

/** All that is taken from a profile. Its other fields are never rendered or kept. */
export interface Profile {
  readonly file: string;
  readonly defaultTarget?: string;
  readonly targets: readonly ProfileTarget[];
}

export interface ProfileTarget {
  readonly name: string;
  readonly type?: string;
  readonly timeZone?: string;
}

const PROFILES_FILE = 'profiles.yml';
/** With no `.git` to mark the top: enough for `src/dbt/shop`. */
const LEVELS_WITHOUT_GIT = 3;
/** Enough for `integration_tests/profiles/duckdb`. */
const SEARCH_DEPTH = 3;
/** Keeps the search cheap in a very large repository. */
const MAX_FOLDERS_SEARCHED = 150;
/** Above a project with no `.git`, any other folder may be somebody else's repository. */
const USUAL_FOLDERS = new Set(['.dbt', 'profiles', 'profile', 'dbt_profiles', 'config', 'ci']);
const HIDDEN_FOLDERS = new Set(['.dbt', '.github', '.ci', '.circleci', '.devcontainer']);

/** The project's folder and those above it that belong to its repository, nearest first. */
export function repositoryFolders(root: string, host: Host) {
  const folders = ancestry(root);
  const top = folders.findIndex((folder) => host.list(folder).some(({ name }) => name === '.git'));
  return { folders: folders.slice(0, (top < 0 ? LEVELS_WITHOUT_GIT : top) + 1), hasGit: top >= 0 };
}

/** The profiles of one name, in groups from the most trusted. A group is read when it is reached. */
export function* findProfiles(
  name: string,
  layout: Layout,
  userFolder: string | undefined,
  host: Host,
  evaluate: Evaluate,
): Generator<readonly Profile[]> {
  const read = (folder: string) =>
    profileIn(childPath(folder, PROFILES_FILE), name, host, evaluate);
  yield read(layout.root);
  yield foldersWithProfiles(layout, host)
    .filter((folder) => folder !== layout.root && folder !== userFolder)
    .flatMap(read);
  if (userFolder !== undefined) yield read(userFolder);
}

function foldersWithProfiles(layout: Layout, host: Host): string[] {
  const { folders, hasGit } = repositoryFolders(layout.root, host);
  const closed = new Set([...folders, ...layout.resources, layout.install, layout.target]);
  const queue = folders.map((folder) => ({
    folder,
    depth: 0,
    isOurs: hasGit || folder === layout.root,
  }));
  const found: string[] = [];
  for (const { folder, depth, isOurs } of queue) {
    const entries = host.list(folder);
    if (depth > 0 && isVirtualenv(entries)) continue;
    if (entries.some(({ name }) => name === PROFILES_FILE)) found.push(folder);
    for (const entry of depth < SEARCH_DEPTH ? entries : []) {
      const child = childPath(folder, entry.name);
      const isOpen = isWorthSearching(entry) || HIDDEN_FOLDERS.has(entry.name);
      const isUsual = USUAL_FOLDERS.has(entry.name);
      const hasRoom = isUsual || queue.length < MAX_FOLDERS_SEARCHED;
      if (isOpen && (isOurs || isUsual) && hasRoom && !closed.has(child)) {
        queue.push({ folder: child, depth: depth + 1, isOurs: true });
      }
    }
  }
  return found;
}

function profileIn(file: string, name: string, host: Host, evaluate: Evaluate): Profile[] {
  const profile = dig(readYaml(file, host).data, name);
  const text = (value: Data | undefined) => asText(evaluate(value));
  const targets = Object.entries(asMap(dig(profile, 'outputs'))).map(([target, output]) => ({
    name: target,
    type: text(dig(output, 'type'))?.toLowerCase(),
    timeZone: text(timeZoneOf(output)),
  }));
  if (targets.length === 0) return [];
  return [{ file, defaultTarget: text(dig(profile, 'target')), targets }];
}

function timeZoneOf(output: Data | undefined): Data | undefined {
  const holders = ['settings', 'session_parameters', 'session_properties'];
  return [output, ...holders.map((holder) => dig(output, holder))]
    .flatMap((holder) => Object.entries(asMap(holder)))
    .find(([key]) => /^time_?zone$/i.test(key))?.[1];
}
