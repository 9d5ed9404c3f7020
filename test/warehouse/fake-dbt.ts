import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** What the fake does with the first query whose text holds `match`. With no rule, no row comes. */
export interface Reply {
  readonly match: string;
  readonly rows?: readonly Readonly<Record<string, unknown>>[];
  readonly error?: string;
  /** It fails so before it connects, as dbt does on a bad profile or an unknown ref. */
  readonly errorAtStart?: string;
  readonly hang?: true;
}

export interface Call {
  readonly pid: number;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** The templates of its queries. */
  readonly queries: readonly string[];
}

export interface FakeDbt {
  /** The program, named `dbt`, alone in its folder. */
  readonly dbt: string;
  readonly calls: () => Call[];
}

/** A program that logs as `dbt show` does for our templates. It is removed when the test ends. */
export function fakeDbt(replies: readonly Reply[], folder?: string): FakeDbt {
  const home = folder ?? fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-fake-dbt-'));
  fs.mkdirSync(home, { recursive: true });
  onTestFinished(() => fs.rmSync(home, { recursive: true, force: true }));
  const [dbt, log] = [path.join(home, 'dbt'), path.join(home, 'calls.log')];
  fs.writeFileSync(log, '');
  const head = `#!${process.execPath}\nconst replies = ${JSON.stringify(replies)}, log = ${JSON.stringify(log)};`;
  fs.writeFileSync(dbt, head + PROGRAM, { mode: 0o755 });
  const lines = () => fs.readFileSync(log, 'utf8').split('\n').filter(Boolean);
  return { dbt, calls: () => lines().map((line) => JSON.parse(line) as Call) };
}

/** A row of a key scan. */
export function scanRow(key: string, rows: number, nonNull = rows, distinct = nonNull) {
  return {
    key_columns: key,
    sql_hash: 'sql_0',
    row_count: rows,
    non_null_count: nonNull,
    distinct_count: distinct,
    most_copies: nonNull === 0 ? 0 : nonNull - distinct + 1,
  };
}

const PROGRAM = `
const fs = require('node:fs');
const args = process.argv.slice(2);
const template = args[args.indexOf('--inline') + 1];
const queries = template.split('{% set q %}').slice(1).map((step) => step.split('{% endset %}')[0]);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(DBT|DO_NOT)/.test(name)));
fs.appendFileSync(log, JSON.stringify({ pid: process.pid, args, env, queries }) + '\\n');
const say = (level, msg) => fs.writeSync(1, JSON.stringify({ data: {}, info: { level, msg } }) + '\\n');
const mark = (value) => say('info', 'grainline-result:' + JSON.stringify(value));
const fail = (text) => { say('error', 'Encountered an error:\\n' + text); process.exit(2); };
const early = replies.find((each) => each.errorAtStart && template.includes(each.match));
if (early) fail(early.errorAtStart);
mark({ ready: args.includes('--target') ? args[args.indexOf('--target') + 1] : 'dev' });
for (const query of queries) {
  const { rows = [], error, hang } = replies.find((each) => query.includes(each.match)) ?? {};
  if (error) fail(error);
  if (hang) { setTimeout(() => {}, 60000); break; }
  mark({ columns: Object.keys(rows[0] ?? {}), rows: rows.map(Object.values) });
}
`;
