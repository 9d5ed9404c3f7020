import { posix } from 'node:path';
import { findProjects } from '../project/discover';
import type { FileText, FolderEntry } from '../project/host';
import { layoutOf, projectFile } from '../project/layout';
import { childPath } from '../project/paths';
import { earlyEvaluator } from '../project/values';
import { readYaml } from '../project/yaml-data';
import type { Analysis } from '../workspace/analysis';
import type { Files } from '../workspace/files/disk';
import { search } from '../workspace/migrations/search';

const CODE = /\.(?:sql|ya?ml|md|py|jinja2?|j2|dbtignore)$/i;
const SEED = /\.csv$/i;

/**
 * A project's code as it is now, with its local packages and the migrations around it. All of it is
 * read at once: by the time that a file is first asked about, it may have been edited. Installed
 * packages and whatever else is not held come from the present.
 */
export function frozenFiles({ host, project }: Analysis): Files {
  const texts = new Map<string, FileText | undefined>();
  const starts = new Map<string, FileText | undefined>();
  const folders = new Map<string, readonly FolderEntry[]>();

  function list(folder: string): readonly FolderEntry[] {
    const entries = host.list(folder);
    folders.set(folder, entries);
    return entries;
  }

  function hold(folder: string): string[] {
    return list(folder).flatMap(({ name, kind }) => {
      const path = childPath(folder, name);
      if (kind === 'folder') return name.startsWith('.') ? [] : path;
      if (CODE.test(name)) texts.set(path, host.saved(path));
      else if (SEED.test(name)) starts.set(path, host.readStart(path));
      return [];
    });
  }

  for (const root of new Set([project.root, ...findProjects(project.folders(), host)])) {
    const layout = layoutOf(root, readYaml(projectFile(root), host).data, earlyEvaluator());
    hold(root);
    const queue = new Set([...layout.resources, ...layout.docs]);
    for (const folder of queue)
      if (folder !== layout.install && folder !== layout.target)
        for (const child of hold(folder)) queue.add(child);
  }

  const around = search(project.root, {
    read: host.saved,
    readStart: host.readStart,
    memo: host.memo,
    list,
  });
  const migrations = around.histories.flatMap(({ files }) => files);
  for (const file of migrations.length > 0 ? [...migrations, ...around.scripts] : [])
    texts.set(file, host.saved(file));

  /** Whether the nearest folder above it that is held did not have the way to it. */
  function isLater(path: string): boolean {
    const { dir, base } = posix.parse(path);
    const entries = folders.get(dir);
    return entries
      ? entries.every(({ name }) => name !== base)
      : dir !== path && dir !== '' && isLater(dir);
  }
  const held = (kept: typeof texts, otherwise: Files['read']) => (file: string) =>
    kept.get(file) ?? (isLater(file) ? undefined : otherwise(file));
  return {
    read: held(texts, host.saved),
    readStart: held(starts, host.readStart),
    list: (folder) => folders.get(folder) ?? (isLater(folder) ? [] : host.list(folder)),
  };
}
