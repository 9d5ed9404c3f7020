import fs from 'node:fs';
import { messageOf } from '../../../../shared/src/message-of';
import { childPath } from '../../project/paths';
import { disk } from '../../workspace/files/disk';
import { shownPath } from '../artifact';
import type { CheckContext } from '../check';
import { Loaded } from './loaded';
import { factsFrom, FACT_COLUMNS, type StoredFacts } from './stored-facts';
import type { Table } from './table';

/** The Parquet files that dbt 2.0 wrote, as they were when they were last loaded. */
export type Stored = { readonly stamp: string } & (
  | {
      readonly status: 'read';
      /** The file of each table, by a name such as `dbt.models`. */
      readonly files: ReadonlyMap<string, string>;
      readonly facts: StoredFacts;
    }
  /** A version that we do not know is `refused`: its checks may no longer mean what ours do. */
  | { readonly status: 'refused' | 'unreadable'; readonly reason: string }
);

/** Undefined if there are none. */
export function storedSchema({ analysis, artifactsFolder }: CheckContext): Stored | undefined {
  return STORED.get(analysis, artifactsFolder);
}

/** Reads the files again only if one has changed. */
export async function loadStoredSchema(context: CheckContext): Promise<void> {
  const root = childPath(context.artifactsFolder, 'info_schema');
  const versions = disk.list(root).filter(({ name }) => /^v\d+$/.test(name));
  const folder = childPath(root, `v${VERSION}`);
  const files = new Map(
    disk.list(folder).flatMap(({ name }) => {
      const table = TABLE_FILE.exec(name)?.[1];
      return table === undefined ? [] : [[table, childPath(folder, name)] as const];
    }),
  );
  const stamp = JSON.stringify([versions, [...files.values()].map(stampOf)]);
  if (storedSchema(context)?.stamp === stamp) return;

  const other = versions.find(({ name }) => name !== `v${VERSION}`)?.name;
  let stored: Stored | undefined;
  if (files.size > 0) stored = await read(folder, files, stamp, context);
  else if (other) stored = refusal(childPath(root, other), other.slice(1), stamp, context);
  STORED.set(context.analysis, context.artifactsFolder, stored);
}

/** Throws an error that names the file. */
export async function storedTable(
  file: string,
  context: CheckContext,
  columns?: readonly string[],
): Promise<Table> {
  const { faultOf, readTable } = await import('./parquet-table');
  return readTable(file, columns).catch((cause: unknown) => {
    throw new Error(`${shownPath(file, context)} ${faultOf(cause)}`, { cause });
  });
}

const STORED = new Loaded<Stored>();
const VERSION = 1;
const TABLE_FILE = /^([a-z_]\w*\.[a-z_]\w*)\.parquet$/;

async function read(
  folder: string,
  files: ReadonlyMap<string, string>,
  stamp: string,
  context: CheckContext,
): Promise<Stored> {
  const rowsOf = async (name: keyof typeof FACT_COLUMNS) => {
    const file = files.get(`dbt.${name}`);
    return file === undefined ? [] : (await storedTable(file, context, FACT_COLUMNS[name])).rows;
  };
  try {
    const file = childPath(folder, 'dbt.project.parquet');
    const { rows } = await storedTable(file, context, ['schema_version']);
    const stated = rows.map(({ schema_version }) => Number(schema_version ?? NaN));
    const other = stated.length === 0 ? NaN : stated.find((each) => each !== VERSION);
    if (other !== undefined)
      return refusal(file, Number.isNaN(other) ? undefined : String(other), stamp, context);
    const facts = factsFrom({
      models: await rowsOf('models'),
      node_columns: await rowsOf('node_columns'),
      column_lineage: await rowsOf('column_lineage'),
    });
    return { status: 'read', stamp, files, facts };
  } catch (error) {
    return { status: 'unreadable', stamp, reason: messageOf(error) };
  }
}

function refusal(
  path: string,
  version: string | undefined,
  stamp: string,
  context: CheckContext,
): Stored {
  const found = version === undefined ? 'states no version' : `is of version ${version}`;
  const reason =
    `${shownPath(path, context)} ${found} of dbt's Information Schema, and Grainline knows only ` +
    `version ${VERSION}. Remove the \`info_schema\` folder to run the check without it.`;
  return { status: 'refused', stamp, reason };
}

function stampOf(file: string): unknown {
  try {
    const { size, ctimeMs } = fs.statSync(file);
    return [file, size, ctimeMs];
  } catch {
    return file;
  }
}
