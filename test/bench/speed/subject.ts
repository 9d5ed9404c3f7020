import fs from 'node:fs';
import path from 'node:path';
import { findProjects } from '../../../server/src/project/discover';
import { isWithin } from '../../../server/src/project/paths';
import { canonicalPath, disk } from '../../../server/src/workspace/files/disk';
import { FileHost } from '../../../server/src/workspace/files/disk-host';
import { openFresh } from '../projects';
import { scratchFolder } from './processes';

/** What the benchmark needs to know of a project in order to choose what to edit. */
export interface Subject {
  readonly name: string;
  readonly root: string;
  readonly models: readonly Model[];
  /** The SQL and YAML files of the project and its local packages. */
  readonly files: readonly string[];
}

export interface Model {
  readonly file: string;
  /** How many models read it directly. */
  readonly readers: number;
  readonly describedIn: string | undefined;
}

const NOT_COPIED = new Set(['.git', 'node_modules', 'target', 'logs']);

/** A folder that is a project is just that. */
export function rootsUnder(folders: readonly string[]): string[] {
  return folders.flatMap((each) => {
    const folder = canonicalPath(each);
    const found = findProjects([folder], new FileHost(disk));
    if (found.length === 0) throw new Error(`${each} holds no dbt project.`);
    return found.includes(folder) ? [folder] : found;
  });
}

/** A copy of a project and its local packages, which may be edited and saved. */
export function copyOf(original: string): Subject {
  const { project } = openFresh(original);
  const fault = project.fatalFault();
  if (fault) throw new Error(`${fault.file}: ${fault.message}`);
  const home = scratchFolder();
  const folders = [...new Set([original, ...project.folders()])];
  for (const folder of folders) {
    if (folders.some((other) => other !== folder && isWithin(other, folder))) continue;
    if (!fs.existsSync(folder)) continue;
    copyFolder(folder, path.join(home, folder));
  }
  const root = path.join(home, original);
  const analysis = openFresh(root);
  const models = analysis
    .checked()
    .filter(({ kind, language }) => kind === 'model' && language === 'sql')
    .map(({ id, file }) => ({
      file,
      readers: analysis.graph.children(id).length,
      describedIn: analysis.project.properties(id).at?.file,
    }));
  const files = fs
    .readdirSync(home, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(sql|ya?ml)$/.test(file) && !file.includes('/dbt_packages/'))
    .map((file) => path.join(home, file))
    .sort();
  return { name: path.basename(original), root, models, files };
}

export function textOf(file: string): string {
  return disk.read(file)?.text ?? '';
}

/** Unlike `fs.cp`, it leaves the copies of read-only files writable. */
function copyFolder(from: string, to: string): void {
  fs.mkdirSync(to, { recursive: true });
  for (const { name, kind } of disk.list(from)) {
    const [source, target] = [path.join(from, name), path.join(to, name)];
    if (kind === 'file') fs.writeFileSync(target, fs.readFileSync(source));
    else if (!NOT_COPIED.has(name)) copyFolder(source, target);
  }
}
