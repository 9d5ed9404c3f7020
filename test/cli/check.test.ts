import { expect, test } from 'vitest';
import type { CheckReport } from '../../shared/src/report';
import { folderWith, grainline, json, write } from './run';
import { BARE, BUGGY, RULE, SHOP } from './shop';

const ESCAPE = '\u001B[';
const withBug = (severity: string, more = '') =>
  folderWith({
    ...SHOP,
    'models/kept.sql': BUGGY,
    'grainline.yml': `rules:\n  ${RULE}: { severity: ${severity} }\n${more}`,
  });

test('the JSON gives coverage and findings, whose ids survive reformatting', async () => {
  const root = withBug('error');
  const { code, out } = await grainline(root, 'check --format json');
  const report = JSON.parse(out) as CheckReport;
  expect(code).toBe(1);
  expect(report).toMatchObject({
    schemaVersion: 1,
    coverage: { models: 4, read: 4, partial: 0, unread: 0, dialect: 'duckdb', gaps: [] },
    suppressed: [],
  });
  const finding = report.findings.find(({ rule }) => rule === RULE);
  expect(finding).toMatchObject({
    id: expect.stringMatching(/^[0-9a-f]{12}$/),
    severity: 'error',
    model: 'kept',
    path: 'models/kept.sql',
    range: { start: { line: 5, column: 7 }, end: { line: 5 } },
    message: expect.stringContaining('status'),
    related: expect.any(Array),
  });

  const reformatted = BUGGY.replaceAll(' ', '\n  ').replace('where', 'WHERE');
  write(root, 'models/kept.sql', `-- Moved down.\n\n${reformatted}`);
  const after = await json<CheckReport>(`${root}/models`, 'check');
  expect(after.findings.find(({ rule }) => rule === RULE)?.id).toBe(finding?.id);
});

test('the gate comes from the flag, then grainline.yml, and is `error` by default', async () => {
  const [lax, strict] = [withBug('warning'), withBug('warning', 'fail_on: warning\n')];
  const outcomes = await Promise.all([
    grainline(lax, 'check'),
    grainline(lax, 'check --fail-on warn'),
    grainline(strict, 'check'),
    grainline(strict, 'check --no-fail'),
    grainline(strict, 'check --select +spend'),
  ]);
  expect(outcomes.map(({ code }) => code)).toEqual([0, 1, 1, 0, 0]);
  expect(outcomes[4].out).toContain('Read 2 of 2 models');
});

test('a suppressed finding is listed apart, and does not reach the gate', async () => {
  const root = withBug('error');
  write(root, 'models/kept.sql', `${BUGGY.trimEnd()} -- noqa: RF01, grainline_${RULE}\n`);
  const { code, out } = await grainline(root, 'check --format json');
  expect(code).toBe(0);
  expect(JSON.parse(out)).toMatchObject({
    suppressed: [{ rule: RULE, suppressedBy: { kind: 'noqa' } }],
  });
});

test('text has a code frame, and colour only where it is wanted', async () => {
  const root = withBug('warning');
  const [piped, forced, refusing, closed] = await Promise.all([
    grainline(root, 'check'),
    grainline(root, 'check', { FORCE_COLOR: '1' }),
    grainline(root, 'check', { FORCE_COLOR: '1', NO_COLOR: '1' }),
    grainline(root, 'check', {}, { closeOutput: true }),
  ]);
  expect(piped.out).toContain(`models/kept.sql:5:7: warning ${RULE}`);
  expect(piped.out).toMatch(/5 \| where orders\.status <> 'returned'\n +\| {7}\^+/);
  expect(piped.out).not.toContain(ESCAPE);
  expect(forced.out).toContain(ESCAPE);
  expect(refusing.out).toBe(piped.out);
  expect(closed).toMatchObject({ code: 0, err: '' });
});

test('--target and --dialect choose the dialect', async () => {
  const root = folderWith({ ...BARE, 'models/a.sql': 'select 1 as one' });
  const reports = await Promise.all([
    json<CheckReport>(root, 'check --target prod'),
    json<CheckReport>(root, 'check --target prod --dialect bigquery'),
  ]);
  expect(reports.map(({ coverage }) => coverage.dialect)).toEqual(['snowflake', 'bigquery']);
});

test('--manifest needs no other file', async () => {
  const model = (name: string, sql: string) => ({
    [`model.shop.${name}`]: {
      unique_id: `model.shop.${name}`,
      resource_type: 'model',
      package_name: 'shop',
      name,
      fqn: ['shop', name],
      path: `${name}.sql`,
      original_file_path: `models/${name}.sql`,
      language: 'sql',
      raw_code: sql,
      config: { enabled: true, materialized: 'view' },
    },
  });
  const manifest = {
    metadata: {
      dbt_schema_version: 'https://schemas.getdbt.com/dbt/manifest/v12.json',
      project_name: 'shop',
      adapter_type: 'postgres',
    },
    nodes: {
      ...model('customers', 'select customer_id from raw.customers'),
      ...model('orders', 'select order_id, customer_id, status from raw.orders'),
      ...model('kept', BUGGY),
    },
  };
  const root = folderWith({ 'manifest.json': JSON.stringify(manifest) });
  const report = await json<CheckReport>(root, 'check --manifest manifest.json');
  expect(report.coverage).toMatchObject({ models: 3, read: 3, dialect: 'postgres' });
  expect(report.findings).toContainEqual(
    expect.objectContaining({ rule: RULE, path: 'models/kept.sql' }),
  );
});

test('many hints are counted, unless they are asked for or reach the gate', async () => {
  const root = withBug('info');
  const printed = async (args: string) =>
    (await grainline(root, args)).out.split(` info ${RULE}`).length - 1;
  expect(await printed('check')).toBe(1);
  for (let copy = 0; copy < 10; copy++) write(root, `models/copy_${copy}.sql`, BUGGY);
  expect((await grainline(root, 'check')).out).toMatch(new RegExp(`Hints.*\\n +${RULE} +11`));
  expect(await printed('check')).toBe(0);
  expect(await printed('check --hints')).toBe(11);
  expect(await printed('check --fail-on info')).toBe(11);
});
