import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compareProfiles } from '../../server/src/warehouse/drift/compare';
import type { Profile } from '../../server/src/warehouse/drift/profile';
import { TextColumn } from '../../server/src/warehouse/drift/text-column';
import { changed, orders, type Row } from './drift-support';

function profileOf(rows: readonly Row[]): Profile {
  const columns = Object.keys(rows[0]!).map((name) => {
    const column = new TextColumn(name, {});
    rows.forEach((row, index) => column.add(String(row[name]), index + 2));
    return column.result('point');
  });
  return { grainlineProfile: 1, source: 'orders.csv', rows: rows.length, columns };
}

const compared = (a: readonly Row[], b: readonly Row[]) =>
  compareProfiles(profileOf(a), profileOf(b));
const breaks = (a: readonly Row[], b: readonly Row[]) =>
  compared(a, b).signals.flatMap(({ kind, column }) =>
    kind === 'note' ? [] : `${kind} ${column}`,
  );
const shifted = (hours: number) => (at: string) =>
  new Date(Date.parse(at) + hours * 3.6e6).toISOString();
const RUNS = { seed: 10, numRuns: 40 };
const seed = fc.noBias(fc.integer({ min: 1, max: 1e9 }));
const [BEFORE, AFTER] = [orders(400, 1), orders(420, 2)];

describe('stays quiet on', () => {
  it('two samples of one table', () => {
    const size = fc.integer({ min: 10, max: 200 });
    fc.assert(
      fc.property(seed, seed, size, size, (a, b, n, m) => {
        expect(breaks(orders(n, a), orders(m, b))).toEqual([]);
      }),
      RUNS,
    );
  });

  it('growth in rows and in prices', () => {
    const rise = fc.integer({ min: 50, max: 300 });
    fc.assert(
      fc.property(seed, fc.integer({ min: 1, max: 600 }), rise, (a, added, percent) => {
        const grown = [...orders(100, a), ...orders(added, a + 1, 101)];
        const dearer = changed(grown, 'amount', (it) => ((+it * percent) / 100).toFixed(2));
        expect(breaks(orders(100, a), dearer)).toEqual([]);
      }),
      RUNS,
    );
  });

  it('ids and counters that ran on, whatever their names', () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 1e5 }),
        fc.constantFrom(10, 100, 1000),
        (first, factor) => {
          const ids = (from: number, scale: number) =>
            Array.from({ length: 50 }, (_, at) => ({
              ticket: from + at,
              customerId: (7 + ((at * 37) % 90)) * scale + (at % 7),
              batch: scale,
            }));
          expect(breaks(ids(first, 1), ids(first * factor, factor))).toEqual([]);
        },
      ),
      RUNS,
    );
  });

  it('tiny tables, whatever happens to them', () => {
    fc.assert(
      fc.property(seed, fc.integer({ min: 1, max: 9 }), (a, n) => {
        const broken = orders(n, a).map((row) => ({
          ...row,
          amount: +row.amount! * 100,
          coupon: '',
          status: 'lost',
        }));
        const { signals, gains } = compared(orders(n, a), broken);
        expect([signals.map(({ kind }) => kind), gains]).toEqual([['note'], []]);
      }),
      RUNS,
    );
  });

  it('a load that ran at another hour', () => {
    const loaded = (at: string) => changed(BEFORE, 'ordered_at', () => at);
    expect(breaks(loaded('2026-01-01 02:13:07'), loaded('2026-01-02 07:00:00'))).toEqual([]);
  });

  it('the same instants under another offset', () => {
    const local = changed(BEFORE, 'ordered_at', (at) => shifted(-5)(at).replace('Z', '-05:00'));
    expect(breaks(BEFORE, local)).toEqual([]);
  });

  it('larger values at another grain', () => {
    expect(
      breaks(
        BEFORE,
        changed(orders(40, 3), 'amount', (it) => +it * 10),
      ),
    ).toEqual([]);
  });

  it('a rare member among other rare ones', () => {
    const rare = (name: string) => changed(BEFORE, 'status', (it, at) => (at < 3 ? name + at : it));
    expect(compared(rare('held'), rare('lost')).gains).toEqual([]);
  });
});

describe('finds', () => {
  it('a change of unit in another sample', () => {
    fc.assert(
      fc.property(seed, fc.constantFrom(10, 100, 1000, 1024, 0.1, 0.01), (a, factor) => {
        const scaled = changed(orders(160, a + 1), 'amount', (it) => +it * factor);
        expect(breaks(orders(150, a), scaled)).toEqual(['magnitude amount']);
      }),
      RUNS,
    );
  });

  it.each([
    ['amount', (it: string) => Math.round(+it * 100), 'magnitude', 'about 100 times larger'],
    ['amount', (it: string) => Math.round(+it), 'precision', 'whole numbers'],
    ['amount', (it: string) => (+it).toFixed(1), 'precision', 'at most 1 decimal,'],
    ['coupon', (it: string, at: number) => (at % 3 ? it : ''), 'null_rate', 'is NULL in'],
    ['amount', () => 'NULL', 'null_rate', '100% of the rows, up from 0%'],
    ['ordered_at', shifted(-5), 'hour_shift', '5 hours earlier'],
    ['ordered_at', shifted(9), 'hour_shift', '9 hours later'],
    ['ordered_at', (at: string) => at.slice(0, 10), 'precision', 'no time of day'],
    ['ordered_at', (at: string) => `${at.slice(0, 13)}:00:00`, 'precision', 'whole hours'],
  ])('in %s a break of kind %$', (column, change, kind, words) => {
    expect(compared(BEFORE, changed(AFTER, column, change)).signals).toEqual([
      { kind, column, message: expect.stringContaining(words) as string },
    ]);
  });

  it.each([12, 20, 30])('each kind of break in the same %i rows', (count) => {
    const rows = orders(count, 7);
    const wide = changed(rows, 'amount', (_, at) => 1.37 * 2 ** at);
    expect([
      breaks(
        wide,
        changed(wide, 'amount', (it) => +it * 10),
      ),
      breaks(
        rows,
        changed(rows, 'amount', (it) => Math.round(+it)),
      ),
      breaks(
        rows,
        changed(rows, 'amount', (it, at) => (at < Math.max(8, count / 3) ? '' : it)),
      ),
      breaks(rows, changed(rows, 'ordered_at', shifted(-5))),
    ]).toEqual([
      ['magnitude amount'],
      ['precision amount'],
      ['null_rate amount'],
      ['hour_shift ordered_at'],
    ]);
  });

  it('a new member of one row, though an old one is rare too', () => {
    const rows = changed(orders(30, 1), 'status', (it, at) => (at === 0 ? 'held' : it));
    const later = changed(rows, 'status', (it, at) => (at === 1 ? 'lost' : it));
    expect(compared(rows, later).gains).toMatchObject([{ members: new Map([['lost', 1]]) }]);
  });

  it('dates that moved off midnight', () => {
    const days = changed(BEFORE, 'ordered_at', (at) => `${at.slice(0, 10)}T00:00:00Z`);
    expect(breaks(days, changed(days, 'ordered_at', shifted(-8)))).toEqual([
      'hour_shift ordered_at',
    ]);
  });

  it('long ids that a spreadsheet rounded', () => {
    const long = changed(BEFORE, 'order_id', (id) => 123456789012 + +id * 98765431);
    const rounded = changed(long, 'order_id', (id) => (+id).toExponential(5));
    expect(breaks(long, rounded)).toEqual(['precision order_id']);
  });

  it('rates that were cut to zero', () => {
    const rates = changed(BEFORE, 'amount', (_, at) => (1 + (at % 89)) / 100);
    expect(
      breaks(
        rates,
        changed(rates, 'amount', () => 0),
      ),
    ).toEqual(['precision amount']);
  });
});
