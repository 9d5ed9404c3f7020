import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, it } from 'vitest';
import { compareProfiles } from '../../server/src/warehouse/drift/compare';
import { readNumber } from '../../server/src/warehouse/drift/number-text';
import { profileText } from '../../server/src/warehouse/drift/profile';
import { readSnapshot } from '../../server/src/warehouse/drift/snapshot';
import { folderWith } from '../cli/run';
import { changed, csvOf, orders, snapshotOf } from './drift-support';

const ROWS = changed(
  changed(orders(60, 1), 'ordered_at', (at) => at.slice(0, 19).replace('T', ' ')),
  'status',
  (status) => status.replace('placed', 'payé €'),
);
const CSV = csvOf(ROWS);
const amounts = (locale: string, options: Intl.NumberFormatOptions = {}) =>
  changed(ROWS, 'amount', (it) => (+it).toLocaleString(locale, options));
const times = (locale: string) =>
  changed(ROWS, 'ordered_at', (at) =>
    new Date(`${at}Z`).toLocaleString(locale, { timeZone: 'UTC' }),
  );

describe('a CSV file', () => {
  it.each<[string, string | Buffer]>([
    ['a byte order mark', `\uFEFF${CSV}`],
    ['UTF-16 and tabs', Buffer.from(`\uFEFF${csvOf(ROWS, '\t')}`, 'utf16le')],
    ['Windows-1252', Buffer.from(CSV.replaceAll('€', '\x80'), 'latin1')],
    ['CR', CSV.replaceAll('\n', '\r')],
    ['sep=', `sep=|\r\n${csvOf(ROWS, '|').replaceAll('\n', '\r\n')}`],
    ['a title and a total', `Orders,,,,,\n\n${CSV}Total,,9,,,\n`],
    ['empty rows and columns', `${CSV.replaceAll('\n', ',,\n')},,,,,,,\n\n`],
    ['a row of units', CSV.replace('\n', '\n,,$,pcs,,\n')],
    ['NUL padding', CSV.replace('shipped', 'shipped\0')],
    ['decimal commas', csvOf(amounts('de-DE'), ';')],
    ['euros', csvOf(amounts('fr-FR', { style: 'currency', currency: 'EUR' }), ';')],
    ['dollars', csvOf(amounts('en-US', { style: 'currency', currency: 'USD' }))],
    ['percentages', csvOf(changed(ROWS, 'amount', (it) => `${Math.round(+it * 100)}%`))],
    ['scientific notation', csvOf(changed(ROWS, 'amount', (it) => (+it).toExponential(8)))],
    ['the day first', csvOf(times('de-DE'), ';')],
    ['AM and PM', csvOf(times('en-US'))],
    ['gzip', gzipSync(CSV)],
  ])('with %s gives the same profile', async (_, content) => {
    const { profile } = await snapshotOf(content, { percent: 'fraction' });
    expect(profile).toEqual((await snapshotOf(CSV)).profile);
  });

  it('with dates as serial numbers still shows a shift of hours', async () => {
    const days = changed(ROWS, 'ordered_at', (at) => Date.parse(`${at}Z`) / 864e5 + 25569 + 0.375);
    const [before, after] = [await snapshotOf(ROWS), await snapshotOf(days)];
    expect(compareProfiles(before.profile, after.profile).signals).toMatchObject([
      { kind: 'hour_shift' },
    ]);
  });

  it('keeps characters and line breaks whole across chunks', async () => {
    const { profile } = await snapshotOf(`a,b\r\n${'€é,1\r\n'.repeat(50_000)}`);
    expect([profile.rows, profile.columns[0]?.members]).toEqual([50_000, [['€é', 50_000]]]);
  });

  it('of one column has its empty lines as NULL', async () => {
    const { profile } = await snapshotOf('amount\n1,5\n\n2,25\n\n');
    expect(profile).toMatchObject({
      rows: 3,
      columns: [{ name: 'amount', nulls: 1, numbers: {} }],
    });
  });

  it.each([
    ['id;amount\n1;950\n2;1.234\n', /:3: in `amount`, "1.234" may have.*--decimal/],
    ['id;amount\n1;1.5\n2;1,5\n', /:3: `amount` has a decimal comma.*line 2/],
    ['a,b\n"x\ny",2\n1,2,3\n', /:4: this row has 3 cells/],
    ['a,b\n1,2\n3,"x\n4,5\n', /:3: a quote/],
    ['a,A\n1,2\n', /:1: two columns are named `A`/],
    ['1,2.5\n3,4.5\n', /no header/],
    ['', /is empty/],
    ['PK\x03\x04', /workbook/],
    ['PAR1 cut short', /cannot be read as Parquet/],
    ['{"grainlineProfile": 2}', /format 2.*Upgrade/],
    ['{"grainlineProfile": 1, "rows": -1}', /not a valid profile/],
  ])('%j is refused', async (content, message) => {
    await expect(snapshotOf(content)).rejects.toThrow(message);
  });

  it('is read as --decimal says where it is ambiguous', async () => {
    const size = async (decimal: 'point' | 'comma') =>
      (await snapshotOf('a;b\nx;1.000\n', { decimal })).profile.columns[1]?.numbers?.magnitude;
    expect([await size('point'), await size('comma')]).toEqual([0, 3]);
  });

  it('names the doubt where one side has percent signs', async () => {
    const signed = changed(ROWS, 'amount', (it) => `${it}%`);
    const against = async (percent?: 'points' | 'fraction') =>
      compareProfiles(
        (await snapshotOf(ROWS)).profile,
        (await snapshotOf(signed, { percent })).profile,
      ).signals;
    expect(await against()).toMatchObject([
      { kind: 'note', message: expect.stringContaining('--percent') as string },
    ]);
    expect(await against('points')).toEqual([]);
    expect(await against('fraction')).toMatchObject([{ kind: 'magnitude' }]);
  });
});

it.each([
  ['($1,234.50)', -1234.5, undefined],
  ['1’234.5', 1234.5, undefined],
  ['12,34,567.5', 1234567.5, undefined],
  ['0,125', undefined, 0.125],
  ['\u22121,5E+02', undefined, -150],
  ['1,234', 1234, 1.234],
  ['007', undefined, undefined],
  ['1.2.3', undefined, undefined],
])('reads %s', (text, point, comma) => {
  expect([readNumber(text)?.point, readNumber(text)?.comma]).toEqual([point, comma]);
});

it('stores a profile that reads back, with no value but the members of categories', async () => {
  const { profile } = await snapshotOf(ROWS);
  const text = profileText(profile);
  expect((await snapshotOf(text, {}, 'stored.json')).profile).toEqual(profile);
  expect(text).toContain('shipped');
  expect(text).not.toMatch(/café|2026/);
});

describe('a Parquet file', () => {
  async function parquet(codec: string) {
    const root = folderWith({ 'orders.csv': CSV });
    const instance = await DuckDBInstance.create();
    const connection = await instance.connect();
    await connection.run(
      `copy (select * replace (amount::decimal(12, 2) as amount) from '${root}/orders.csv')
       to '${root}/orders.parquet' (compression ${codec})`,
    );
    connection.closeSync();
    instance.closeSync();
    expect(fs.existsSync(`${root}/orders.parquet`)).toBe(true);
    return readSnapshot(`${root}/orders.parquet`);
  }

  it.each(['snappy', 'gzip', 'brotli'])('in %s gives the profile of its CSV', async (codec) => {
    const { columns } = (await snapshotOf(CSV)).profile;
    expect((await parquet(codec)).profile.columns).toEqual(
      columns.map((it) => (it.times ? { ...it, times: { ...it.times, written: 'fraction' } } : it)),
    );
  });

  it('names a codec that cannot be read', async () => {
    await expect(parquet('lz4')).rejects.toThrow(/compressed with LZ4_RAW.*Snappy/);
  });
});
