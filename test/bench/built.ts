import fs from 'node:fs';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { openFresh } from './projects';

export interface BuiltNode {
  readonly compiled_code?: string;
  readonly relation_name?: string | null;
}

/** A project that real dbt has built on DuckDB, beside our reading of its sources. */
export async function openBuilt(root: string) {
  const manifest = JSON.parse(fs.readFileSync(path.join(root, 'target/manifest.json'), 'utf8')) as {
    metadata: { run_started_at?: string };
    nodes: Record<string, BuiltNode | undefined>;
  };
  const file = fs.readdirSync(root).find((name) => name.endsWith('.duckdb'));
  if (!file) throw new Error(`${root} has no .duckdb file.`);
  const options = { access_mode: 'READ_ONLY', autoinstall_known_extensions: 'false', threads: '1' };
  const connection = await (await DuckDBInstance.create(path.join(root, file), options)).connect();
  const analysis = openFresh(root, Date.parse(manifest.metadata.run_started_at ?? '') || undefined);
  const models = analysis.checked().filter(({ kind }) => kind === 'model');
  /** Undefined if the query fails, as it does on a model that dbt could not build. */
  const query = (sql: string) => connection.runAndReadAll(sql).catch(() => undefined);
  return { analysis, models, nodes: manifest.nodes, query };
}

export function quote(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
