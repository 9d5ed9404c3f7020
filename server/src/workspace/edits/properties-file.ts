import path from 'node:path';
import type { Data, DataMap, Named } from '../../project/node';
import { childPath } from '../../project/paths';
import type { Analysis } from '../analysis';

/** The properties file that the node's neighbours share, or else one of its own. */
export function homeOf(node: Named, { host, project }: Analysis): string {
  const own = project.node(node.id)?.kind;
  const folder = path.posix.dirname(node.file);
  const shared = host
    .list(folder)
    .map(({ name }) => childPath(folder, name))
    .filter(isYaml)
    .find((file) =>
      project
        .describedIn(file)
        .some(({ kind, name }) => kind === own && name !== path.posix.parse(file).name),
    );
  return shared ?? childPath(folder, `${node.name}.yml`);
}

/** A key written beside a `<<` merge replaces the merged one, which would lose its values. */
export function keeps(after: Data | undefined, before: Data | undefined): boolean {
  if (before === null || before === undefined) return true;
  if (typeof before !== 'object') return Object.is(after, before) || isSameText(after, before);
  if (typeof after !== 'object' || after === null) return false;
  return Object.entries<Data | undefined>(before as DataMap).every(([key, value]) =>
    keeps((after as DataMap)[key], value),
  );
}

/** A block of text at the very end of a file gains a line ending when something follows it. */
function isSameText(after: Data | undefined, before: Data): boolean {
  return (
    typeof after === 'string' && typeof before === 'string' && after.trimEnd() === before.trimEnd()
  );
}

export function isYaml(file: string): boolean {
  return /\.ya?ml$/.test(file);
}
