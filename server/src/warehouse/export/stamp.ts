import path from 'node:path';
import { GitError, Repository } from '../../workspace/history/repository';
import type { Stamp } from './seed';

/** The project's commit. The export's own files do not make it dirty, or no two runs would agree. */
export function stampOf(root: string, ownFiles: readonly string[]): Stamp {
  try {
    const { repository, folder } = Repository.around(root);
    const commit = repository.commit('HEAD');
    const within = path.posix.relative(repository.top, folder) || '.';
    const own = new Set(
      ownFiles.map((file) => path.posix.join(within, path.posix.relative(root, file))),
    );
    const changed = repository.records([
      ...['--no-optional-locks', '--literal-pathspecs', 'status', '--porcelain', '-z'],
      ...['--no-renames', '--untracked-files=all', '--', within],
    ]);
    return { commit, dirty: changed.some((record) => !own.has(record.slice('XY '.length))) };
  } catch (error) {
    // There is no git, no repository or no commit yet.
    if (error instanceof GitError) return {};
    throw error;
  }
}
