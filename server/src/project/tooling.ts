import { dialectOf, DIALECTS } from '../sql/dialects';
import type { Host } from './host';
import { childPath } from './paths';

/** An adapter type, and the file that names it. */
export interface AdapterHint {
  readonly adapter: string;
  readonly file: string;
}

const REQUIREMENTS = /^(.*requirements.*\.(txt|in)|pyproject\.toml|Pipfile|environment\.ya?ml)$/;
const ADAPTER_PACKAGE = /(?<![\w-])dbt[-_]([a-z]+)/g;
const SQLFLUFF_FILES = new Set(['.sqlfluff', 'pyproject.toml', 'setup.cfg', 'tox.ini']);
const SQLFLUFF_DIALECT = /^\[(?:sqlfluff|tool\.sqlfluff\.core)\][^[]*?^dialect\s*=\s*["']?(\w+)/m;

/** The adapter that the Python requirements or SQLFluff's settings name, nearest folder first. */
export function adapterFromTooling(
  folders: readonly string[],
  host: Host,
): AdapterHint | undefined {
  const required = folders.map((folder) => requiredIn(folder, host)).find((it) => it.length > 0);
  if (!required) return lintedIn(folders, host);
  if (new Set(required.map(({ adapter }) => adapter)).size === 1) return required[0];
  const local = required.find(({ adapter }) => dialectOf(adapter) === DIALECTS.duckdb);
  return local ?? lintedIn(folders, host);
}

function requiredIn(folder: string, host: Host): AdapterHint[] {
  const files = host.list(folder).flatMap(({ name, kind }) => {
    const path = childPath(folder, name);
    if (kind === 'file') return REQUIREMENTS.test(name) ? [path] : [];
    return name === 'requirements' ? host.list(path).map((it) => childPath(path, it.name)) : [];
  });
  return files.flatMap((file) =>
    [...withoutComments(file, host).matchAll(ADAPTER_PACKAGE)]
      .map(([, adapter = '']) => ({ adapter, file }))
      .filter(({ adapter }) => isSpecific(adapter)),
  );
}

function lintedIn(folders: readonly string[], host: Host): AdapterHint | undefined {
  for (const folder of folders) {
    for (const { name } of host.list(folder).filter((it) => SQLFLUFF_FILES.has(it.name))) {
      const file = childPath(folder, name);
      const written = SQLFLUFF_DIALECT.exec(withoutComments(file, host))?.[1]?.toLowerCase();
      const adapter = written === 'sparksql' ? 'spark' : written;
      if (adapter !== undefined && isSpecific(adapter)) return { adapter, file };
    }
  }
  return undefined;
}

function withoutComments(file: string, host: Host): string {
  return (host.read(file)?.text ?? '').replace(/#.*/g, '');
}

function isSpecific(adapter: string): boolean {
  return (dialectOf(adapter) ?? DIALECTS.generic) !== DIALECTS.generic;
}
