import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Query } from '../../server/src/warehouse/query';
import { runQueries } from '../../server/src/warehouse/run';
import { identifier, literal, relation, sql, type Sql } from '../../server/src/warehouse/sql';
import { createWarehouse, DBT, ENGINES, PASSWORD, type Warehouse } from './warehouse';

const AWKWARD = `It's "{{ 1 + 1 }}" {% if %} {# \\ %s $HOME; -- é`;
const query = (id: string, text: Sql): Query => ({ id, label: id, sql: text });

describe.each(ENGINES)('%s', (engine) => {
  let warehouse: Warehouse;
  beforeAll(async () => {
    warehouse = await createWarehouse(engine, {
      'models/numbers.sql': 'select 1 as n',
      'macros/ref.sql': '{% macro ref(name) %}{{ return(builtins.ref(name)) }}{% endmacro %}',
      'models/unbuilt.sql': 'select 1 as n',
      'models/passing.sql': `{{ config(materialized='ephemeral') }} select n from {{ ref('numbers') }}`,
    });
    await warehouse.sql(
      'create table analytics.numbers as select n from generate_series(1, 8) as t (n)',
    );
  });
  afterAll(() => warehouse.close());

  test('gives every row as text, and a failure costs only its own query', async () => {
    const { project } = warehouse.analysis();
    const model = (name: string) => relation(project.nodesNamed(name)[0]!);
    const before = fs.readdirSync(warehouse.root);
    const { outcomes, target } = await runQueries(
      project,
      [
        query('all', sql`select n from ${model('numbers')} as t order by n`),
        query('ephemeral', sql`select count(*) as n from ${model('passing')} as t`),
        query('broken', sql`select nothing_here from ${model('numbers')} as t`),
        query('unbuilt', sql`select n from ${model('unbuilt')} as t`),
        query('none', sql`select n from ${model('numbers')} as t where n < 0`),
        query(
          'values',
          sql`select ${literal(AWKWARD)} as ${identifier(AWKWARD)}, '007' as code, 'null' as word,
            null as absent, true as yes, 1.5 as part, date '2027-01-14' as day, 9007199254740993 as big`,
        ),
      ],
      { dbt: DBT, profilesDir: warehouse.root },
    );
    expect(target).toBe('dev');
    expect(Object.fromEntries(outcomes)).toEqual({
      all: { kind: 'rows', rows: [...'12345678'].map((n) => ({ n })) },
      ephemeral: { kind: 'rows', rows: [{ n: '8' }] },
      broken: { kind: 'failed', message: expect.stringMatching(/^[^\n]*nothing_here/) },
      unbuilt: { kind: 'failed', message: 'it is not built in this target' },
      none: { kind: 'rows', rows: [] },
      values: {
        kind: 'rows',
        rows: [
          {
            [AWKWARD.toLowerCase()]: AWKWARD,
            code: '007',
            word: 'null',
            absent: null,
            yes: 'true',
            part: '1.5',
            day: '2027-01-14',
            big: '9007199254740993',
          },
        ],
      },
    });
    expect(fs.readdirSync(warehouse.root)).toEqual(before);
  });

  test.runIf(engine === 'postgres')('a time-out ends the query in the warehouse', async () => {
    const { outcomes } = await runQueries(
      warehouse.analysis().project,
      [query('slow', sql`select pg_sleep(200) as slept`)],
      { dbt: DBT, profilesDir: warehouse.root, timeoutSeconds: 1 },
    );
    expect(outcomes.get('slow')).toEqual({ kind: 'timed_out', message: 'no answer in 1 s' });
    expect(
      await warehouse.sql(`select pid from pg_stat_activity where wait_event = 'PgSleep'`),
    ).toEqual([]);
  });

  test.runIf(engine === 'postgres')('a broken profile is told without its password', async () => {
    warehouse.write({
      'other/profiles.yml': `shop:\n  outputs:\n    dev:\n      password: ${PASSWORD}\n     type: [`,
    });
    const options = { dbt: DBT, profilesDir: `${warehouse.root}/other` };
    const run = runQueries(warehouse.analysis().project, [query('a', sql`select 1`)], options);
    await expect(run).rejects.toThrow(/dbt could not run a query: .*Syntax error/);
    await expect(run).rejects.not.toThrow(PASSWORD);
  });
});
