import { posix } from 'node:path';
import ignore from 'ignore';
import type { Host } from './host';
import type { Package, Packages } from './packages';
import { childPath } from './paths';
import { BY_VALUE, paired } from './steps';

export interface ResourceFile {
  readonly file: string;
  /** The folders between the resource folder and the file, which are part of an fqn. */
  readonly folders: readonly string[];
  readonly stem: string;
  readonly extension: string;
}

export type FileKind = keyof typeof KINDS;
export type Files = (packageName: string, kind: FileKind) => readonly ResourceFile[];

/** Stands for the extension of a folder that cannot be listed. No file has it. */
const LOCKED = '/';

const KINDS = {
  models: { in: 'models', extensions: ['sql', 'py'] },
  seeds: { in: 'seeds', extensions: ['csv'] },
  snapshots: { in: 'snapshots', extensions: ['sql'] },
  macros: { in: 'macros', extensions: ['sql'] },
  analyses: { in: 'analyses', extensions: ['sql'] },
  tests: { in: 'tests', extensions: ['sql'] },
  docs: { in: 'docs', extensions: ['md'] },
  properties: { in: 'resources', extensions: ['yml', 'yaml'] },
  lockedFolders: { in: 'resources', extensions: [LOCKED] },
} as const;

/** Far deeper than real projects go; it ends a folder that links to itself. */
const MAX_DEPTH = 32;
/** Hidden files, and editors' backups and locks. */
const SKIPPED_NAME = /^[.#~]/;
const JINJA_EXTENSION = /(?<=\.(?:sql|md))\.(?:j2|jinja2?)$/;

export function createFiles(host: Host, packages: Packages): Files {
  const filesUnder = paired(host, (packageName, folder) => {
    const owner = packages.named(packageName);
    return owner ? walk(folder, owner, packages.root().allowsJinjaExtensions, host) : [];
  });

  return paired(
    host,
    (packageName, kind) => {
      const wanted = KINDS[kind as FileKind];
      const extensions: readonly string[] = wanted.extensions;
      const found = new Map<string, ResourceFile>();
      for (const folder of packages.named(packageName)?.[wanted.in] ?? []) {
        for (const each of filesUnder(packageName, folder)) {
          if (extensions.includes(each.extension) && !found.has(each.file)) {
            found.set(each.file, each);
          }
        }
      }
      return [...found.values()];
    },
    BY_VALUE,
  );
}

function walk(top: string, owner: Package, allowsJinja: boolean, host: Host): ResourceFile[] {
  const isIgnored = ignoreRules(owner, host);
  const found: ResourceFile[] = [];

  function visit(folder: string, folders: readonly string[]): void {
    const entries = host.list(folder);
    if (entries.length === 0 && isLocked(folder, host) && !isIgnored?.(`${folder}/`))
      found.push({ file: folder, folders, stem: '', extension: LOCKED });
    for (const { name, kind } of entries) {
      if (SKIPPED_NAME.test(name)) continue;
      const path = childPath(folder, name);
      if (kind === 'folder') {
        const isGenerated = path === owner.install || path === owner.target;
        if (!isGenerated && folders.length < MAX_DEPTH) visit(path, [...folders, name]);
        continue;
      }
      const plain = allowsJinja ? name.replace(JINJA_EXTENSION, '') : name;
      const dot = plain.lastIndexOf('.');
      if (dot < 0 || isIgnored?.(path)) continue;
      const extension = plain.slice(dot + 1).toLowerCase();
      found.push({ file: path, folders, stem: plain.slice(0, dot), extension });
    }
  }

  visit(top, []);
  return found;
}

function isLocked(folder: string, host: Host): boolean {
  const { dir, base } = posix.parse(folder);
  return host.list(dir).some((entry) => entry.name === base && entry.isLocked);
}

function ignoreRules(owner: Package, host: Host): ((path: string) => boolean) | undefined {
  const text = host.read(childPath(owner.root, '.dbtignore'))?.text;
  if (text === undefined) return undefined;
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
  const prefix = childPath(owner.root, '');
  return (path) => rules.ignores(path.startsWith(prefix) ? path.slice(prefix.length) : path);
}
