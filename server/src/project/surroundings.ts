import { isVirtualenv, isWorthSearching } from './discover';
import type { Host } from './host';
import { PROJECT_FILE } from './layout';
import { childPath } from './paths';
import { repositoryFolders } from './profiles';

/** What lies in and around a project that speaks of its models. */
export interface Surroundings {
  /** The roots of the other projects of its repository. */
  readonly siblings: readonly string[];
  readonly dataContracts: readonly string[];
}

const DATA_CONTRACT = /(?:^|[._-])(?:data-?contract|odcs)\.ya?ml$/i;
/** Keeps the search of a large monorepo to a few milliseconds. The nearest folders come first. */
const MAX_FOLDERS_OUTSIDE = 400;
const MAX_DEPTH_OUTSIDE = 3;
/** Ends a folder that links to itself. */
const MAX_DEPTH_INSIDE = 10;

export function surroundingsOf(root: string, host: Host): Surroundings {
  const [siblings, dataContracts] = [[] as string[], [] as string[]];
  const seen = new Set<string>();

  function search(top: string, limits: { depth: number; folders: number }, contracts: boolean) {
    const queue = [{ folder: top, depth: 0 }];
    for (const { folder, depth } of queue) {
      if (seen.has(folder) || seen.size >= limits.folders) continue;
      seen.add(folder);
      const entries = host.list(folder);
      if (depth > 0 && isVirtualenv(entries)) continue;
      if (folder !== root && entries.some(({ name }) => name === PROJECT_FILE)) {
        // A project inside this one holds its tests.
        if (top !== root) siblings.push(folder);
        continue;
      }
      for (const entry of entries) {
        if (contracts && entry.kind === 'file' && DATA_CONTRACT.test(entry.name))
          dataContracts.push(childPath(folder, entry.name));
        else if (depth < limits.depth && isWorthSearching(entry))
          queue.push({ folder: childPath(folder, entry.name), depth: depth + 1 });
      }
    }
  }

  search(root, { depth: MAX_DEPTH_INSIDE, folders: Infinity }, true);
  const { folders, hasGit } = repositoryFolders(root, host);
  // With no repository, what lies beside the project may be anyone's. A sibling must name it.
  const limits = {
    depth: hasGit ? MAX_DEPTH_OUTSIDE : 1,
    folders: seen.size + MAX_FOLDERS_OUTSIDE,
  };
  for (const folder of folders.slice(1, hasGit ? undefined : 2)) search(folder, limits, hasGit);
  return { siblings, dataContracts };
}
