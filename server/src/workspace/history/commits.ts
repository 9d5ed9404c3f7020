import { childPath, isWithin, relativePath } from '../../project/paths';
import { DEEPEN, GitError, type Repository } from './repository';
import type { TreeEntry } from './tree';

export interface Commit {
  readonly id: string;
  /** When it was committed, in ISO 8601. */
  readonly date: string;
  readonly subject: string;
  /** The first. Undefined for a root, and at the edge of a shallow clone. */
  readonly parent: string | undefined;
}

/** A file on each side of a commit. A side that lacks it has no entry. */
export interface Edit {
  readonly file: string;
  readonly before: TreeEntry | undefined;
  readonly after: TreeEntry | undefined;
}

/**
 * The last `limit` commits of a range that touch some folders, oldest first. It follows first
 * parents, so each is a state that the branch was really in. `range` is `REF` or `FROM..TO`.
 */
export function commitsIn(
  repository: Repository,
  range: string,
  folders: readonly string[],
  limit: number,
): Commit[] {
  const [, from, to = range] = /^(.+?)\.\.\.?(.*)$/.exec(range) ?? [];
  const ends = [
    repository.commit(to === '' ? 'HEAD' : to),
    ...(from === undefined ? [] : [`^${repository.commit(from)}`]),
  ];
  const paths = folders
    .filter((folder) => isWithin(repository.top, folder))
    .map((folder) => relativePath(repository.top, folder) || '.');
  const format = '--format=%x00%H%x00%cI%x00%P%x00%s%x00%b';
  const options = ['--first-parent', '--encoding=UTF-8', `--max-count=${limit}`, format];
  const text = repository.bytes(['rev-list', ...options, ...ends, '--', ...paths]).toString();
  const fields = text.split('\0').slice(1);
  const commits: Commit[] = [];
  for (let index = 0; index < fields.length; index += 5) {
    const [id = '', date = '', parents = '', subject = '', body = ''] = fields.slice(
      index,
      index + 5,
    );
    // GitHub puts a pull request's title under a subject that says nothing.
    const title = subject.startsWith('Merge pull request') ? body.split('\n')[0] : undefined;
    const parent = parents === '' ? undefined : parents.split(' ')[0];
    commits.push({ id, date, parent, subject: title ? `${subject}: ${title}` : subject });
  }
  if (commits.length === 0) throw new GitError(`no commit in "${range}" touches the project.`);
  if (commits.length === 1 && commits[0]?.parent === undefined && repository.isShallow())
    throw new GitError(`this shallow clone has no history of the project. ${DEEPEN}`);
  return commits.reverse();
}

/** What changes from `start` to the first commit, and from each to the next, by commit. */
export function editsAlong(
  repository: Repository,
  start: string,
  commits: readonly Commit[],
): Map<string, Edit[]> {
  const pairs = commits.map(({ id }, index) => `${id} ${commits[index - 1]?.id ?? start}\n`);
  const options = ['--stdin', '-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none'];
  const records = repository.records(['diff-tree', ...options], pairs.join('')).values();
  const edits = new Map<string, Edit[]>();
  let current: Edit[] = [];
  for (const record of records) {
    if (!record.startsWith(':')) {
      edits.set(record, (current = []));
      continue;
    }
    const [oldMode = '', newMode = '', oldId = '', newId = ''] = record.slice(1).split(' ');
    const entry = (mode: string, id: string) => (Number(mode) === 0 ? undefined : { mode, id });
    const file = childPath(repository.top, records.next().value ?? '');
    current.push({ file, before: entry(oldMode, oldId), after: entry(newMode, newId) });
  }
  return edits;
}
