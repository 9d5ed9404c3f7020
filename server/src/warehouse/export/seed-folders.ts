import { CORE_SCHEMA, load } from 'js-yaml';
import { layoutOf, projectFile } from '../../project/layout';
import type { DataMap } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';

/** The project's `seed-paths`, less any that is written in Jinja. */
export function seedFolders({ project: { root }, host }: Analysis): string[] {
  const text = host.read(projectFile(root))?.text ?? '{}';
  const data = load(text, { schema: CORE_SCHEMA, json: true }) as DataMap;
  return layoutOf(root, data, (value) => value).seeds.filter((folder) => !folder.includes('{{'));
}
