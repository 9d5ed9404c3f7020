import { posix } from 'node:path';
import type { Resource } from '../../project/resources/resource';
import type { Breach } from '../check';

/** dbt's style guide calls a properties file `_<part>__<kind>s.yml`. */
export function* guideFileName(resource: Resource, path: string, part: string): Generator<Breach> {
  const name = posix.basename(path);
  const ending = `__${resource.kind}s.yml`;
  if (name.startsWith('_') && name.includes(part) && name.endsWith(ending)) return;
  const middle = part === '' ? '' : `, hold \`${part}\``;
  yield misfiled(resource, path, `start with \`_\`${middle} and end with \`${ending}\``);
}

export function* exactFileName(resource: Resource, path: string, name: string): Generator<Breach> {
  if (posix.basename(path) !== name) yield misfiled(resource, path, `be \`${name}\``);
}

export function undocumented({ label }: Resource): Breach {
  return { message: `\`${label}\` has no entry in a properties file.` };
}

export function foldersOf(path: string): string[] {
  return path.split('/').slice(0, -1);
}

function misfiled({ label }: Resource, path: string, expected: string): Breach {
  return {
    message: `\`${label}\` is described in \`${posix.basename(path)}\`. The file's name must ${expected}.`,
    inYaml: true,
  };
}
