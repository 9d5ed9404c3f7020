import { describe, expect, it } from 'vitest';
import type { DriftReport } from '../../shared/src/drift-report';
import { driftReport } from '../../server/src/warehouse/drift/report';
import { likelySubjects, namedSubject } from '../../server/src/warehouse/drift/subject';
import { folderWith, grainline, json, read, refused } from '../cli/run';
import { projectWith } from '../support/project';
import { changed, csvOf, orders, snapshotOf } from './drift-support';

const BEFORE = orders(90, 1);
const AFTER = changed(BEFORE, 'status', (status, at) => (at < 9 ? 'Lost' : status));
const SOURCES = {
  'models/sources.yml': 'sources:\n  - name: app\n    tables: [{ name: sales }]\n',
};
const CASE = `case when status = 'placed' then 1 when status = 'shipped' then 2 else 3 end`;
const kpis = (expression: string, rest = '') =>
  `select order_id,\n  ${expression} as stage\nfrom {{ ref('staged') }} ${rest}`;

async function reportOn(staged: string, reader: string, table = 'orders') {
  const { analysis } = projectWith({
    ...SOURCES,
    'models/staged.sql': staged,
    'models/kpis.sql': reader,
  });
  const subject = { analysis, node: namedSubject(analysis, table) };
  return driftReport(await snapshotOf(BEFORE), await snapshotOf(AFTER), subject);
}
const staging = (column: string, rest = '') =>
  `select order_id, ${column} as status from {{ ref('orders') }} ${rest}`;

describe('a new member', () => {
  it.each([
    ['past a test that does not list it', staging('status'), CASE],
    ['through tidying', staging('lower(trim(cast(status as varchar)))'), CASE],
    ['tidied in the CASE', staging('status'), `case upper(status) when 'PLACED' then 1 else 2 end`],
    ['in another case', staging('status'), `case status when 'lost' then 1 else 2 end`],
    [
      'tidied in two ways',
      staging('status'),
      `case when lower(status) = 'placed' then 1 when upper(status) = 'SHIPPED' then 2 end`,
    ],
    ['with no ELSE', staging('status'), `case status when 'placed' then 1 end`],
  ])('is followed to its CASE %s', async (_, staged, expression) => {
    expect((await reportOn(staged, kpis(expression))).findings).toMatchObject([
      {
        kind: 'new_member',
        members: ['Lost'],
        model: 'kpis',
        path: 'models/kpis.sql',
        range: { start: { line: 2, column: 3 } },
        related: [],
      },
    ]);
  });

  it('is followed through a star over a source whose columns are unknown', async () => {
    const { findings } = await reportOn(
      `select * from {{ source('app', 'sales') }}`,
      kpis(CASE),
      'sales',
    );
    expect(findings.map(({ message }) => message)).toEqual([
      '`status` has the new member `Lost` (9 rows), which this CASE in `kpis` sends to its ELSE.',
    ]);
  });

  it.each([
    ['has a branch', staging('status'), kpis(`case status when 'Lost' then 1 else 2 end`)],
    [
      'has one once tidied',
      staging('lower(status)'),
      kpis(`case status when 'lost' then 1 else 2 end`),
    ],
    [
      'is passed on',
      staging('status'),
      kpis(`case status when 'placed' then 'new' else status end`),
    ],
    [
      'may match a pattern',
      staging('status'),
      kpis(`case when status = 'a' then 1 when status like 'L%' then 2 end`),
    ],
    [
      'is filtered out above',
      staging('status', `where status in ('placed', 'shipped')`),
      kpis(CASE),
    ],
    [
      'is filtered out there',
      staging('status'),
      kpis(CASE, `where status in ('placed', 'shipped')`),
    ],
    ['is changed past knowing', staging('left(status, 1)'), kpis(CASE)],
  ])('is only noted if it %s', async (_, staged, reader) => {
    const { findings, notes } = await reportOn(staged, reader);
    expect([findings, notes.map(({ column }) => column)]).toEqual([[], ['status']]);
  });

  it.each([
    ['lost', 0],
    ['Lost', 1],
  ])('meets a filter for %s before the CASE tidies it', async (kept, count) => {
    const reader = kpis(
      `case lower(status) when 'placed' then 1 else 2 end`,
      `where status in ('placed', '${kept}')`,
    );
    const staged = `select order_id, status from {{ source('app', 'sales') }}`;
    expect((await reportOn(staged, reader, 'sales')).findings).toHaveLength(count);
  });

  it('obeys noqa', async () => {
    const reader = kpis(CASE).replace('stage\n', 'stage -- noqa: GRAINLINE_SEMANTIC_BREAK\n');
    const { findings, suppressed } = await reportOn(staging('status'), reader);
    expect([findings, suppressed]).toMatchObject([[], [{ suppressedBy: { kind: 'noqa' } }]]);
  });

  it('is no finding in a quantity whose ELSE means "more"', async () => {
    const { analysis, node } = projectWith({
      'models/sizes.sql': `select case when quantity = 1 then 'one' else 'many' end as size from {{ ref('order_items') }}`,
    });
    const after = changed(BEFORE, 'quantity', (it, at) => (at < 30 ? 7 + (at % 2) * 5 : it));
    const subject = { analysis, node: node('order_items') };
    expect(
      driftReport(await snapshotOf(BEFORE), await snapshotOf(after), subject).findings,
    ).toEqual([]);
  });
});

it.each([
  [
    'order_items_2026-01-02.csv',
    'order_id,line_no,product_id,warehouse,quantity,price',
    ['order_items'],
  ],
  ['APP.SALES (1).csv', 'a,b', ['app.sales']],
  ['before.csv', 'product_id,name,category', ['products']],
  ['orders.csv', 'a,b', []],
])('guesses the table of %s', async (name, header, labels) => {
  const snapshot = await snapshotOf(`${header}\n`, {}, name);
  expect(
    likelySubjects(projectWith(SOURCES).analysis, [snapshot]).map(({ label }) => label),
  ).toEqual(labels);
});

it.each([
  ['ticket,state,opened_at', ['app.sales']],
  ['ticket,opened_at', []],
  ['ticket,state,a,b,c', []],
])('guesses a source that lists no columns from what is read of it: %s', async (header, labels) => {
  const { analysis } = projectWith({
    ...SOURCES,
    'models/m.sql': `select ticket, case state when 'a' then 1 else 0 end as n from {{ source('app', 'sales') }}`,
  });
  const snapshot = await snapshotOf(`${header}\n`, {}, 'before.csv');
  expect(likelySubjects(analysis, [snapshot]).map(({ label }) => label)).toEqual(labels);
});

describe('the command', () => {
  const files = {
    'sales_old.csv': csvOf(BEFORE),
    'sales_new.csv': csvOf(changed(AFTER, 'amount', (it) => Math.round(+it * 100))),
  };

  it('works with no project, on a stored profile, and gates', async () => {
    const root = folderWith(files);
    await grainline(root, 'drift-profile sales_old.csv --out old.json');
    const { code, out } = await grainline(root, 'drift old.json sales_new.csv --fail-on warning');
    expect(out).toContain(
      'sales_new.csv: warning semantic_break\n  `amount` is about 100 times larger',
    );
    expect(code).toBe(1);
    await refused(
      grainline(root, 'drift-profile sales_old.csv --out sales_new.csv'),
      'not a profile',
    );
    expect(read(root, 'sales_new.csv')).toBe(files['sales_new.csv']);
  });

  it.each([
    ['rules: { semantic_break: { severity: error } }', 1, ['error', 'error'], 0],
    ['rules: { semantic_break: { severity: off } }', 0, [], 0],
    ['waivers: [{ rule: semantic_break, model: kpis, reason: Expected }]', 0, ['warning'], 1],
  ])('obeys %s', async (settings, code, severities, waived) => {
    const root = folderWith({
      ...files,
      ...SOURCES,
      'dbt_project.yml': 'name: shop\n',
      'grainline.yml': `${settings}\n`,
      'models/kpis.sql': `select ${CASE} as stage from {{ source('app', 'sales') }}`,
    });
    const run = await grainline(root, 'drift sales_old.csv sales_new.csv --format json');
    const { findings, suppressed } = JSON.parse(run.out) as DriftReport;
    expect([run.code, findings.map(({ severity }) => severity), suppressed.length]).toEqual([
      code,
      severities,
      waived,
    ]);
  });

  it('finds the project and the table', async () => {
    const root = folderWith({
      ...files,
      ...SOURCES,
      'dbt_project.yml': 'name: shop\n',
      'models/kpis.sql': `select ${CASE} as stage from {{ source('app', 'sales') }}`,
    });
    expect(await json<DriftReport>(root, 'drift sales_old.csv sales_new.csv')).toMatchObject({
      model: 'app.sales',
      findings: [
        { kind: 'magnitude', path: 'models/sources.yml' },
        { kind: 'new_member', path: 'models/kpis.sql' },
      ],
    });
    await refused(
      grainline(root, 'drift sales_old.csv sales_new.csv --model sale'),
      'nearest is "app.sales"',
    );
  });
});
