import { openProject } from '../../../server/src/project/open';
import type { KnownColumns, RenderedBranch } from '../../../server/src/project/rendering';
import { HOLE } from '../../../server/src/text/span';
import { FileHost } from '../../../server/src/workspace/files/disk-host';

export interface Setup {
  readonly adapter?: string;
  /** By node name. A last entry of '...' leaves the list open. */
  readonly columns?: Readonly<Record<string, readonly string[]>>;
  /** Added to dbt_project.yml. */
  readonly settings?: string;
}

/** A project named `shop` in memory, with the model `subject` and whatever `files` adds. */
export function fixture(subject: string, files: Record<string, string> = {}, setup: Setup = {}) {
  const texts = new Map(
    Object.entries({
      'dbt_project.yml': `name: shop\nprofile: shop\n${setup.settings ?? ''}`,
      'profiles.yml': `shop: {target: dev, outputs: {dev: {type: ${setup.adapter ?? 'duckdb'}}}}`,
      'models/subject.sql': subject,
      'models/sales.sql': 'select 1 as id',
      'models/refunds.sql': 'select 1 as id',
      ...files,
    }).map(([name, text]) => [`/shop/${name}`, text]),
  );
  const read = (file: string) => {
    const text = texts.get(file);
    return text === undefined ? undefined : { text };
  };
  const list = (folder: string) => {
    const below = [...texts.keys()].filter((file) => file.startsWith(`${folder}/`));
    const names = new Set(below.map((file) => file.slice(folder.length + 1).split('/')[0] ?? ''));
    return [...names].sort().map((name) => ({
      name,
      kind: texts.has(`${folder}/${name}`) ? ('file' as const) : ('folder' as const),
    }));
  };
  const columnsOf = (id: string): KnownColumns | undefined => {
    const names = setup.columns?.[id.split('.').at(-1) ?? ''];
    const columns = names?.filter((name) => name !== '...').map((name) => ({ name }));
    return columns && { columns, complete: !names?.includes('...') };
  };
  const host = new FileHost({ read, readStart: read, list });
  const project = openProject('/shop', host, { now: Date.UTC(2026, 2, 4, 5, 6, 7), columnsOf });
  const render = (name = 'subject') => project.render(`model.shop.${name}`);
  const branch = (): RenderedBranch => {
    const { fault, branches } = render();
    if (fault) throw new Error(fault.message);
    return branches[0];
  };
  return { host, project, render, branch, sql: () => squeezed(branch().text) };
}

/** With single spaces, and `?` for a hole. */
export function squeezed(text: string): string {
  return text.replaceAll(HOLE, '?').replace(/\s+/g, ' ').trim();
}
