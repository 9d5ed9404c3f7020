import { DuckDBInstance, type DuckDBConnection } from '@duckdb/node-api';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { dependency } from '../../server/src/facts/dependencies';
import { EVIDENT } from '../../server/src/facts/evidence';
import type { Summary, SummaryColumn } from '../../server/src/facts/facts';
import { NEVER_NULL } from '../../server/src/facts/nullability';
import { projectWith } from '../support/project';
import { checkClaims, CLAIM_KINDS } from './claims';
import { QUERIES_PER_TRIAL, query, runTrial } from './trial';

const QUERIES = Number(process.env.GRAINLINE_QUERIES ?? 240);
const SEED = Number(process.env.GRAINLINE_SEED ?? 1);

/** The rarest kind of claim, a key that ignores NULLs, is tested about once in 25 queries. */
const LEAST_CLAIMS = QUERIES / 50;

let instance: DuckDBInstance;
let database: DuckDBConnection;

beforeAll(async () => {
  instance = await DuckDBInstance.create(':memory:', {
    threads: '1',
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  });
  database = await instance.connect();
});

afterAll(() => {
  database.closeSync();
  instance.closeSync();
});

it('claims nothing that execution refutes', { timeout: 60_000 + QUERIES * 1000 }, async () => {
  const counts = new Map<string, number>();
  const count = (what: string) => counts.set(what, (counts.get(what) ?? 0) + 1);
  const faults: string[] = [];
  for (let seed = SEED; seed < SEED + QUERIES / QUERIES_PER_TRIAL; seed += 1) {
    const outcomes = await runTrial(seed, database);
    for (const { model, refused, unread, rows, claims } of outcomes) {
      count(refused === undefined ? 'ran' : 'refused by DuckDB');
      if (rows.length > 0) count('returned rows');
      for (const { kind, tested } of claims) if (tested) count(kind);
      const wrong = claims
        .filter(({ holds }) => !holds)
        .map((each) => `${each.kind}: ${each.about}`);
      if (unread !== undefined) wrong.push(`not read: ${unread}`);
      if (wrong.length > 0)
        faults.push([`seed ${seed}, ${model.name}`, ...wrong, model.sql].join('\n'));
    }
  }
  if (process.env.GRAINLINE_QUERIES) console.table(Object.fromEntries(counts));
  expect(faults).toEqual([]);
  expect(counts.get('ran')).toBeGreaterThan(QUERIES * 0.9);
  expect(counts.get('returned rows')).toBeGreaterThan(QUERIES * 0.55);
  expect(CLAIM_KINDS.filter((kind) => (counts.get(kind) ?? 0) < LEAST_CLAIMS)).toEqual([]);
});

describe('the checker', () => {
  const sql = 'select * from (values (1, 1, 1), (1, 2, null), (null, 3, 1)) as v (a, b, c)';
  const { analysis, node } = projectWith({ 'models/listed.sql': sql });

  async function refuted(falsify: (summary: Summary) => Partial<Summary>): Promise<string[]> {
    const [summary, result] = [analysis.summary(node('listed').id), await query(database, sql)];
    if (!summary || typeof result === 'string') throw new Error('the model did not run');
    const claims = checkClaims({ ...summary, ...falsify(summary) }, result);
    return claims.filter(({ holds }) => !holds).map(({ kind }) => kind);
  }

  const depending =
    (to: 'the row' | 'b', ignoringNulls: boolean) =>
    ({ columns: [a, b], row, dependencies }: Summary) => {
      const target = to === 'b' ? b.value : row;
      const added = dependency([a.value], [target], EVIDENT, ignoringNulls ? [a.value] : []);
      return { dependencies: [...dependencies, added] };
    };
  const changing =
    (change: (columns: readonly SummaryColumn[]) => Partial<SummaryColumn>) =>
    ({ columns }: Summary) => ({ columns: columns.with(0, { ...columns[0], ...change(columns) }) });

  it('passes what is true', async () => {
    expect(await refuted(() => ({}))).toEqual([]);
  });

  it.each([
    ['key', depending('the row', false)],
    ['key ignoring NULLs', depending('the row', true)],
    ['dependency', depending('b', false)],
    ['conditional dependency', depending('b', true)],
    ['never NULL', changing(() => ({ nullability: NEVER_NULL }))],
    [
      'not NULL with another',
      changing(([, , c]) => ({ nullability: { causes: [], implies: [c.value] } })),
    ],
    ['value set', changing(() => ({ set: { type: 'number', members: ['2'], proof: EVIDENT } }))],
    ['type', changing(() => ({ type: { name: 'date', parameters: [] } }))],
  ])('refutes a false claim: %s', async (kind, falsify) => {
    expect(await refuted(falsify)).toContain(kind);
  });
});
