import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { MAX_TEMPLATE_BYTES } from '../../server/src/warehouse/batch';
import { errorText, eventOf } from '../../server/src/warehouse/dbt-log';
import { runQueries, type RunOptions } from '../../server/src/warehouse/run';
import { literal, sql } from '../../server/src/warehouse/sql';
import { fakeDbt, type Reply } from './fake-dbt';
import { projectOnDisk } from './project';

describe.skipIf(process.platform === 'win32')('running queries through dbt', () => {
  async function run(names: readonly string[], replies: readonly Reply[], options?: RunOptions) {
    const { dbt, calls } = fakeDbt(replies);
    const queries = names.map((name) => ({
      id: name.slice(0, 9),
      label: name,
      sql: sql`select ${literal(name)}`,
    }));
    const results = await runQueries(projectOnDisk({}).analysis.project, queries, {
      dbt,
      ...options,
    });
    const kinds = queries.map(({ id }) => results.outcomes.get(id)?.kind);
    return { ...results, kinds, calls: calls() };
  }
  const isAlive = (pid: number) => {
    try {
      return process.kill(pid, 0);
    } catch {
      return false;
    }
  };

  it('starts dbt once, with its telemetry off and its files elsewhere', async () => {
    const env = {
      DBT_SAMPLE: '3 days',
      DBT_ENGINE_SEND_ANONYMOUS_USAGE_STATS: 'true',
      DBT_USER: 'kept',
    };
    const options = { target: 'prod', vars: '{a: "$(b); c"}', profilesDir: 'here', env };
    const { outcomes, calls, target } = await run(
      ['one', 'two'],
      [{ match: 'two', rows: [{ N: 2, none: null }] }],
      options,
    );
    expect(Object.fromEntries(outcomes)).toEqual({
      one: { kind: 'rows', rows: [] },
      two: { kind: 'rows', rows: [{ n: '2', none: null }] },
    });
    expect([calls.length, target]).toEqual([1, 'prod']);
    const { args, env: seen } = calls[0]!;
    const given = (flag: string) => args[args.indexOf(flag) + 1]!;
    expect([given('--vars'), given('--profiles-dir')]).toEqual([
      options.vars,
      path.resolve('here'),
    ]);
    expect(args).toContain('--no-version-check');
    for (const flag of ['--target-path', '--log-path']) {
      expect(given(flag)).not.toContain(given('--project-dir'));
      expect(fs.existsSync(given(flag))).toBe(false);
    }
    expect(seen).toMatchObject({
      DO_NOT_TRACK: '1',
      DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
      DBT_USER: 'kept',
    });
    expect(Object.keys(seen).filter((name) => /SAMPLE|ENGINE/.test(name))).toEqual([]);
  });

  it('goes on after a failure, and runs nothing twice that was answered', async () => {
    const { kinds, outcomes, calls } = await run(
      ['one', 'two', 'three'],
      [{ match: 'two', error: 'Database Error\n  permission denied' }],
    );
    expect(kinds).toEqual(['rows', 'failed', 'rows']);
    expect(outcomes.get('two')).toMatchObject({ message: 'permission denied' });
    expect(calls[1]!.queries).toEqual([`select 'three'\n`]);
  });

  it('finds the query whose ref dbt refuses', async () => {
    const errorAtStart =
      "Sql_Operation 'inline_query' depends on a node named 'x' which is disabled";
    const { kinds } = await run(
      ['one', 'two', 'three', 'four'],
      [{ match: "'three'", errorAtStart }],
    );
    expect(kinds).toEqual(['rows', 'rows', 'failed', 'rows']);
  });

  it('tries a refused login once', async () => {
    const { dbt, calls } = fakeDbt([{ match: '', errorAtStart: 'login refused' }]);
    const queries = ['a', 'b'].map((id) => ({ id, label: id, sql: sql`select 1` }));
    await expect(runQueries(projectOnDisk({}).analysis.project, queries, { dbt })).rejects.toThrow(
      'dbt could not run a query: login refused',
    );
    expect(calls()).toHaveLength(1);
  });

  it('splits what is too long for one command line', async () => {
    const long = (name: string, share: number) => name.padEnd(MAX_TEMPLATE_BYTES * share, '.');
    const { kinds, calls } = await run(
      [long('a', 0.4), long('b', 0.4), long('c', 2), long('d', 0.4)],
      [],
    );
    expect(kinds).toEqual(['rows', 'rows', 'failed', 'rows']);
    expect(calls.map(({ queries }) => queries.length)).toEqual([2, 1]);
  });

  it('ends dbt on a time-out, and goes on', async () => {
    const { kinds, calls } = await run(['slow', 'next'], [{ match: 'slow', hang: true }], {
      timeoutSeconds: 2,
    });
    expect(kinds).toEqual(['timed_out', 'rows']);
    expect(isAlive(calls[0]!.pid)).toBe(false);
  });

  it('keeps its answers when it is cancelled', async () => {
    const stop = new AbortController();
    const { kinds, cancelled, calls } = await run(
      ['one', 'slow', 'never'],
      [{ match: 'slow', hang: true }],
      {
        signal: stop.signal,
        onProgress: ({ running }) => running === 'slow' && stop.abort(),
      },
    );
    expect([kinds, cancelled]).toEqual([['rows', 'not_run', 'not_run'], true]);
    expect(calls.map(({ pid }) => isAlive(pid))).toEqual([false]);
  });

  it('says what to do when there is no dbt, and takes none from a relative folder', async () => {
    const { dbt } = fakeDbt([]);
    const env = { PATH: path.relative('.', path.dirname(dbt)) };
    await expect(run(['a'], [], { dbt: undefined, env })).rejects.toThrow(
      /dbt is not on the PATH.*--dbt.*--emit/,
    );
    await expect(run(['a'], [], { dbt: path.dirname(dbt) })).rejects.toThrow('is not a program');
    expect(
      (await run(['a'], [], { dbt: undefined, env: { PATH: path.dirname(dbt) } })).kinds,
    ).toEqual(['rows']);
  });
});

describe("dbt's output", () => {
  it.each([
    JSON.stringify({
      data: { preview: '[{"N": 1}]' },
      info: { level: 'info', msg: '{"show": []}' },
    }),
    '[{"N": 1}]',
  ])('gives the rows that %s shows', (line) => {
    expect(eventOf(line)).toEqual({ kind: 'shown', rows: [{ n: '1' }] });
  });

  it.each([
    'could not connect to postgres://me:hunter22@db/shop',
    'bad option password=hunter22 host=db',
    "{'private_key_passphrase': 'hunter22'}",
    'Syntax error near line 4\n3  |   anything: hunter22\n',
    `Credentials in profile "a", target "b" invalid: ['hunter22'] is not of type 'string'`,
    'Authorization: Bearer hunter22.abc',
    'refused from-the-environment',
  ])('is shown without the secret in %j', (text) => {
    const shown = errorText([text], { WAREHOUSE_TOKEN: 'from-the-environment' });
    expect(shown).not.toMatch(/hunter22|from-the/);
    expect(shown).toContain(text.slice(0, 7));
  });
});
