import { describe, expect, it } from 'vitest';
import { keysBehind } from '../../server/src/warehouse/probe/behind';
import { scansFor, scansOf, type Scan } from '../../server/src/warehouse/probe/candidates';
import { countKeys, countKeysBehind, loadCounts } from '../../server/src/warehouse/probe/count';
import { namesOf, parseKey } from '../../server/src/warehouse/probe/key';
import { fakeDbt, scanRow } from './fake-dbt';
import { projectOnDisk } from './project';

const FILES = {
  'models/sources.yml': 'sources: [{ name: crm, tables: [{ name: contacts }] }]',
  'models/people.sql': `select id as person_ref, region from {{ source('crm', 'contacts') }} where active`,
  'models/listing.sql': `select o.order_id, p.region from {{ ref('orders') }} as o
    left join {{ ref('people') }} as p on p.person_ref = o.customer_id`,
  'models/paid.sql': `with p as (select payment_id, order_id as ordered from {{ ref('payments') }})
    select sum(o.total) as paid from {{ ref('orders') }} as o join p on p.ordered = o.order_id`,
};

const told = (scans: readonly Scan[]) =>
  scans.flatMap(({ node, keys }) =>
    keys.map((key) => `${node.label}:${namesOf(key).join()} ${key.because}`),
  );

describe('what is counted', () => {
  it('is what inference leaves open, most reach first, and then what was counted longest ago', () => {
    const { analysis, findings, count } = projectOnDisk(FILES);
    const models = analysis.checked().filter(({ kind }) => kind === 'model');
    expect(told(scansFor(findings, models))).toEqual([
      'crm.contacts:id name',
      'payments:order_id fan_out',
      'payments:payment_id declared',
      'people:person_ref join',
      'listing:order_id name',
    ]);
    expect(told(scansFor(findings, models, { declared: true }))).toContain(
      'orders:order_id declared',
    );
    count('crm.contacts:id');
    expect(told(scansFor(findings, models))).toEqual([
      'payments:order_id fan_out',
      'payments:payment_id declared',
      'crm.contacts:id counted_before',
    ]);
  });

  it('includes what a sum is joined to, where no key says how many rows match', () => {
    const { findings, node } = projectOnDisk({
      'models/seen.sql': `select sum(o.total) as total from {{ ref('orders') }} as o
        join {{ ref('events') }} as e on e.event_name = o.order_id`,
    });
    expect(told(scansFor(findings, [node('seen')]))).toContain('events:event_name join');
  });

  it('includes a grouping that a later join obscures', () => {
    const { findings, node } = projectOnDisk({
      'models/daily.sql': `with days as (select ordered_on, status, count(*) as n from {{ ref('orders') }} group by 1, 2)
        select days.* from days left join {{ ref('events') }} as e on e.seen_on >= days.ordered_on`,
    });
    expect(told(scansFor(findings, [node('daily')]))).toContain('daily:ordered_on,status grouping');
  });

  it('is, for a fan-out in another model, what that join matches on', () => {
    const { analysis, findings, node } = projectOnDisk({
      'models/lines.sql': `select o.total, i.line_no from {{ ref('orders') }} as o join {{ ref('order_items') }} as i using (order_id)`,
      'models/sums.sql': `select sum(total) as total from {{ ref('lines') }}`,
    });
    const keys = keysBehind(analysis, findings.of(node('sums').id)[0]!);
    expect(keys.map((key) => [key.node.label, namesOf(key)])).toEqual([
      ['order_items', ['order_id']],
    ]);
  });

  it.each([
    ['orders', 'write it as model:column'],
    ['orders:a,,b', 'write it as model:column'],
    ['ordrs:order_id', /named "ordrs".*orders/],
    ['orders:ordr_id', /no column "ordr_id".*order_id/],
  ])('cannot be --key %s', (text, message) => {
    expect(() => parseKey(projectOnDisk({}).analysis, text)).toThrow(message);
  });
});

describe.skipIf(process.platform === 'win32')('counting', () => {
  it('stores each result, and no word of an error', async () => {
    const { analysis } = projectOnDisk(FILES);
    const { dbt } = fakeDbt([
      { match: '"typo"', error: 'column t.typo does not exist' },
      {
        match: 'contacts',
        rows: [scanRow('id', 5), scanRow('email', 5, 4), scanRow('city', 5, 4, 2)],
      },
      { match: 'people', error: 'cannot cast "a private value"' },
    ]);
    const keys = ['id', 'email', 'city', 'typo']
      .map((name) => `crm.contacts:${name}`)
      .concat('people:region', 'listing:region');
    const scans = scansOf(
      analysis,
      keys.map((key) => ({ ...parseKey(analysis, key), because: 'asked' })),
    );
    const { probed } = await countKeys(analysis, scans, { dbt, target: 'prod' });
    expect(probed.map(({ observation: { result, reason } }) => reason ?? result)).toEqual([
      'unique',
      'has_nulls',
      'has_duplicates',
      'failed',
      'failed',
      'empty',
    ]);
    expect(probed[4]!.note).toContain('a private value');
    const stored = analysis.observations.all();
    expect(stored.map(({ target }) => target)).toEqual(Array(6).fill('prod'));
    expect(JSON.stringify(stored)).not.toContain('private');
  });

  it('settles one fan-out', async () => {
    const { analysis, findings, node } = projectOnDisk(FILES);
    const { dbt } = fakeDbt([{ match: 'payments', rows: [scanRow('order_id', 9)] }]);
    await countKeysBehind(analysis, findings.of(node('paid').id)[0]!, { dbt });
    expect(findings.of(node('paid').id)).toEqual([]);
  });
});

describe('loading', () => {
  const HEADER =
    'grainline_query,key_columns,sql_hash,row_count,non_null_count,distinct_count,most_copies';
  const ROW = 'seed.store.events,"event_name,seen_on",sql_0,12000,12000,11998,2';
  const OBJECT = {
    grainline_query: 'seed.store.events',
    ...scanRow('event_name,seen_on', 12000, 12000, 11998),
    most_copies: '2',
  };
  const load = (text: string | Uint8Array) => {
    const { analysis, write } = projectOnDisk({});
    try {
      return loadCounts(analysis, [write('counts', text)]);
    } catch (error) {
      expect(analysis.observations.all()).toEqual([]);
      throw error;
    }
  };

  it.each([
    ['CSV', `${HEADER}\n${ROW}\n`],
    [
      'a title, capitals and CRLF',
      `\uFEFFCounts, "new\r\n\r\n${HEADER.toUpperCase()}\r\n${ROW}\r\n,,,\r\n`,
    ],
    [
      'semicolons',
      `sep=;\n${HEADER.replaceAll(',', ';')}\nseed.store.events;event_name,seen_on;sql_0;12.000;12 000;11.998,00;2`,
    ],
    [
      'UTF-16 with tabs',
      Buffer.from(
        `\uFEFF${HEADER.replaceAll(',', '\t')}\nseed.store.events\tevent_name,seen_on\tsql_0\t12,000\t12000.0\t11998\t2`,
        'utf16le',
      ),
    ],
    [
      "psql's table",
      ` ${HEADER.replaceAll(',', ' | ')}\n---+---\n seed.store.events | event_name,seen_on | sql_0 | 12000 | 12000 | 11998 | 2\n(1 row)`,
    ],
    ['two pasted results', `${HEADER}\n${ROW}\n${HEADER}\n${ROW}`],
    ['JSON', JSON.stringify({ show: [OBJECT] }, null, 2)],
    ['JSON Lines', `${JSON.stringify(OBJECT)}\n${JSON.stringify(OBJECT)}\n`],
  ])('reads %s', (_, text) => {
    expect(load(text)).toMatchObject([
      {
        note: expect.stringContaining('its SQL has changed'),
        observation: {
          columns: ['event_name', 'seen_on'],
          counts: { rows: 12000, nonNull: 12000, distinct: 11998, mostCopies: 2 },
        },
      },
    ]);
  });

  it.each([
    [ROW, /has no column grainline_query/],
    [HEADER, /no row to load/],
    [
      `${HEADER}\n${ROW}\n${ROW.replace('12000', '1.2E+04')}`,
      /counts:3: row_count "1.2E\+04" is not an exact count/,
    ],
    [`${HEADER}\n${ROW.replace('11998', '12001')}`, /counts:2: the counts contradict/],
    [
      `${HEADER}\n${ROW.replace(/12000.*/, '5.000,5.000,5.000,1.000')}`,
      /thousands or have three decimals/,
    ],
    [`${HEADER}\n${ROW.replace('12000', '12,000')}`, /counts:2: this row has 8 cells/],
    [`${HEADER}\n${ROW.replace('events', 'other')}`, /not a model, seed, snapshot or source/],
    [
      `${HEADER}\n${ROW}\n${ROW.replace('11998', '11999')}`,
      /counts:3: an earlier row gives other counts/,
    ],
    ['[{"a": ', /not valid JSON/],
  ])('refuses %j, and stores nothing', (text, message) => {
    expect(() => load(text)).toThrow(message);
  });
});
