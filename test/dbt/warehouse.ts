import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { parse } from 'csv-parse/sync';
import { Analysis } from '../../server/src/workspace/analysis';
import { canonicalPath } from '../../server/src/workspace/files/disk';
import { createDiskHost } from '../../server/src/workspace/files/disk-host';
import { startPostgres } from './postgres';

/**
 *     describe.each(ENGINES)('%s', (engine) => {
 *       let warehouse: Warehouse;
 *       beforeAll(async () => { warehouse = await createWarehouse(engine, { 'models/a.sql': '…' }); });
 *       afterAll(() => warehouse.close());
 *
 * Each call of dbt takes seconds, so make tables with `sql` where dbt need not build them.
 */
export const ENGINES = ['duckdb', 'postgres'] as const;
export type Engine = (typeof ENGINES)[number];

/** A temporary project named `shop`, whose models go to the schema `analytics` of the database `shop`. */
export interface Warehouse {
  readonly root: string;
  /** Runs statements as the owner, past dbt. Gives the rows of a final SELECT as text; NULL is ''. */
  sql(statements: string): Promise<Record<string, string>[]>;
  /** Makes `schema.table` a relation that dbt is not allowed to read. */
  deny(relation: string): Promise<void>;
  /** Throws if dbt fails. */
  dbt(...args: string[]): Promise<void>;
  /** Runs the built command in the project. */
  grainline(args: readonly string[], env?: NodeJS.ProcessEnv): Promise<Ran>;
  write(files: Readonly<Record<string, string>>): void;
  /** A fresh reading of the project. */
  analysis(): Analysis;
  close(): Promise<void>;
}

export interface Ran {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

export const DBT = process.env.GRAINLINE_DBT ?? 'dbt';
/** In the PostgreSQL profile. No output may show it. */
export const PASSWORD = 'not-to-be-shown';

const CLI = process.env.GRAINLINE_CLI ?? path.join(import.meta.dirname, '../../dist/cli.js');

export async function createWarehouse(
  engine: Engine,
  files: Readonly<Record<string, string>>,
): Promise<Warehouse> {
  const root = canonicalPath(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-warehouse-')));
  const { output, ...database } = await (engine === 'duckdb' ? duckdb(root) : postgres());
  const write = (texts: Readonly<Record<string, string>>) => {
    for (const [name, text] of Object.entries(texts)) {
      fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
      fs.writeFileSync(path.join(root, name), text);
    }
  };
  const dev = { type: engine, schema: 'analytics', threads: 1, ...output };
  write({
    'dbt_project.yml': 'name: shop\nprofile: shop\n',
    'profiles.yml': JSON.stringify({ shop: { target: 'dev', outputs: { dev } } }),
    ...files,
  });
  const run = (program: string, args: readonly string[], more: NodeJS.ProcessEnv = {}) => {
    const quiet = { DO_NOT_TRACK: '1', DBT_SEND_ANONYMOUS_USAGE_STATS: 'false' };
    const env = { ...process.env, ...quiet, DBT_PROFILES_DIR: root, NO_COLOR: '1', ...more };
    return new Promise<Ran>((resolve) => {
      execFile(program, args, { cwd: root, env }, (error, stdout, stderr) => {
        resolve({ status: error ? Number(error.code) : 0, stdout, stderr });
      });
    });
  };
  return {
    ...database,
    root,
    write,
    async dbt(...args) {
      const ran = await run(DBT, ['--no-version-check', '--no-use-colors', ...args]);
      if (ran.status !== 0) throw new Error(`dbt ${args[0]} failed\n${ran.stdout}${ran.stderr}`);
    },
    grainline: (args, env) => run(process.execPath, [CLI, ...args], env),
    analysis: () => new Analysis(root, createDiskHost(), { now: Date.now() }),
    async close() {
      await database.close();
      fs.rmSync(root, { recursive: true, force: true });
    },
  };
}

type Database = Pick<Warehouse, 'sql' | 'deny' | 'close'> & { readonly output: object };

async function duckdb(root: string): Promise<Database> {
  const file = path.join(root, 'shop.duckdb');
  // The file is held only for the call, since dbt needs its lock.
  const sql = async (statements: string) => {
    const instance = await DuckDBInstance.create(file);
    const connection = await instance.connect();
    try {
      const rows = (await connection.runAndReadAll(statements)).getRowObjects();
      return rows.map((row) =>
        Object.fromEntries(Object.entries(row).map(([name, value]) => [name, String(value ?? '')])),
      );
    } finally {
      connection.closeSync();
      instance.closeSync();
    }
  };
  await sql('create schema analytics');
  return {
    output: { path: file, config_options: { enable_external_access: false } },
    sql,
    // DuckDB has no grants. What it can deny is a file.
    async deny(relation) {
      const copy = path.join(root, `${relation}.csv`);
      await sql(`copy ${relation} to '${copy}'; drop table ${relation};
        create view ${relation} as select * from read_csv('${copy}')`);
    },
    close: () => Promise.resolve(),
  };
}

async function postgres(): Promise<Database> {
  const { port, psql, stop } = await startPostgres();
  psql(`create role analyst login password '${PASSWORD}'; create database shop owner analyst;`);
  const sql = async (statements: string) =>
    parse<Record<string, string>>(psql(`set role analyst; ${statements}`, 'shop'), {
      columns: true,
    });
  await sql('create schema analytics');
  return {
    output: { host: '127.0.0.1', port, user: 'analyst', password: PASSWORD, dbname: 'shop' },
    sql,
    async deny(relation) {
      await sql(`revoke all on ${relation} from analyst`);
    },
    close: stop,
  };
}
