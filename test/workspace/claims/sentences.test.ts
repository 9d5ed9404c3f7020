import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sentencesIn } from '../../../server/src/workspace/judged/claims/sentences';
import { statementsOf } from '../../../server/src/workspace/judged/claims/statements';
import { projectWith } from '../../support/project';

const split = (text: string) => sentencesIn({ file: 'f', start: 0, text }).map((it) => it.text);

/** Each sentence about the model `m`, and the text that its range covers. */
function said(files: Record<string, string>, name = 'm') {
  const { analysis, node } = projectWith({ 'models/m.sql': 'select 1 as n', ...files });
  return statementsOf(analysis, node(name).id).map(({ text, place }) => [
    text,
    analysis.lines(place.file).text.slice(place.start, place.end),
  ]);
}
const yaml = (value: string) => ({
  'models/m.yml': `models:\n  - name: m\n    description: ${value}\n`,
});
const commented = (sql: string) => said({ 'models/m.sql': sql }).map(([text]) => text);

describe('splitting', () => {
  test.each([
    ['One row per order. total is net.', ['One row per order.', 'total is net.']],
    [
      'Fees, e.g. Stripe fees, are out. So is tax.',
      ['Fees, e.g. Stripe fees, are out.', 'So is tax.'],
    ],
    ['From raw.Orders in the U.S. Census, v1.2.', ['From raw.Orders in the U.S. Census, v1.2.']],
    ['Kept if a != b or `x. Y`. Is it?', ['Kept if a != b or `x. Y`.', 'Is it?']],
    [
      'Cash, cards, etc. are in. Tips, etc. Not tax.',
      ['Cash, cards, etc. are in.', 'Tips, etc.', 'Not tax.'],
    ],
    ['See https://a.example/b?C=1 for more.', ['See https://a.example/b?C=1 for more.']],
    [
      'Orders come from\nStripe and are\nnever late.',
      ['Orders come from Stripe and are never late.'],
    ],
    ['One row per order\nRefunds are left out', ['One row per order', 'Refunds are left out']],
    [
      'Rules:\n- no tests\n  or demos\n2. net of tax',
      ['Rules:', 'no tests or demos', 'net of tax'],
    ],
    ['# Title\n```\nselect 1. A\n```\nIt is net. <!-- not this -->', ['It is net.']],
    ['| a | It is paid. |\n|---|---|', ['a', 'It is paid.']],
    ['It is net. TODO: add tax. Then round it.', ['It is net.']],
    ['注文ごとに一行。返品は除く。', ['注文ごとに一行。', '返品は除く。']],
  ])('%j', (text, sentences) => {
    expect(split(text)).toEqual(sentences);
  });

  test('ranges are in order, and cover just their sentences', () => {
    const piece = fc.constantFrom(...'Ab|cd|.|. |e.g.|\n|\r\n|- |`|(|)|?|😀| |\t|é'.split('|'));
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
        const text = pieces.join('');
        let end = 0;
        for (const { place, text: sentence } of sentencesIn({ file: 'f', start: 0, text })) {
          expect(place.start).toBeGreaterThanOrEqual(end);
          expect(text.slice(place.start, place.end).replace(/\s+/g, ' ')).toBe(sentence);
          end = place.end;
        }
      }),
      { seed: 7, numRuns: 500 },
    );
  });
});

describe('descriptions', () => {
  test.each([
    ['It is net. It is\n      paid. # no', 'It is paid.', 'It is\n      paid.'],
    ["'It is net. It isn''t paid.'", "It isn't paid.", "It isn''t paid."],
    ['"It is net.\\nIt is \\"caf\\u00e9\\""', 'It is "café"', 'It is \\"caf\\u00e9\\"'],
    ['"It is net. It is pa\\\n      id."', 'It is paid.', 'It is pa\\\n      id.'],
    ['>- # no\n      It is net. It\n      is paid.', 'It is paid.', 'It\n      is paid.'],
    ['|\r\n      It is net.\r\n\r\n      * It is paid.\r', 'It is paid.', 'It is paid.'],
  ])('%j', (value, text, written) => {
    expect(said(yaml(value))).toEqual([
      ['It is net.', 'It is net.'],
      [text, written],
    ]);
  });

  test("a docs block's sentences are in its Markdown file", () => {
    const { analysis, node } = projectWith({
      'models/m.sql': 'select 1 as n',
      'models/docs/a.md': '{% docs net %}\nIt is net.\n{% enddocs %}',
      ...yaml(`'First comes this. {{ doc(''net'') }} Last comes this.'`),
    });
    const found = statementsOf(analysis, node('m').id);
    expect(found.map(({ text }) => text)).toEqual([
      'First comes this.',
      'It is net.',
      'Last comes this.',
    ]);
    expect(found[1].place).toEqual({ file: '/project/models/docs/a.md', start: 15, end: 25 });
  });

  test("an alias's are at its anchor, and a version's at its model", () => {
    const aliased = 'x: &net It is net.\nmodels:\n  - name: m\n    description: *net\n';
    expect(said({ 'models/m.yml': aliased })).toEqual([['It is net.', 'It is net.']]);
    const versioned = yaml('It is net.\n    versions:\n      - v: 1');
    expect(said(versioned)).toEqual([['It is net.', 'It is net.']]);
  });

  test('a branch that is not taken says nothing', () => {
    const value = '"{% if false %}It is gross. {% else %}It is net.{% endif %}"';
    expect(said(yaml(value))).toEqual([['It is net.', 'It is net.']]);
  });
});

describe('comments', () => {
  test('of each form, with their ranges', () => {
    const sql = [
      '-- Returns are',
      '-- left out.',
      '/*',
      ' * It is net.',
      ' */',
      "{#- Jinja isn't SQL. -#}",
      "select '-- not a comment' as a, -- never null",
      "  {{ '1 /*' }} as n -- always one",
    ].join('\r\n');
    expect(said({ 'models/m.sql': sql })).toEqual([
      ['Returns are left out.', 'Returns are\r\n-- left out.'],
      ['It is net.', 'It is net.'],
      ["Jinja isn't SQL.", "Jinja isn't SQL."],
      ['never null', 'never null'],
      ['always one', 'always one'],
    ]);
  });

  test.each([
    "-- and status = 'the one that is paid'",
    '-- , o.total as order_total',
    '-- left join payments p on p.order_id = o.order_id',
    '-- from pivoted',
    '-- order by result desc nulls last',
    '/* select\n  a,\n  b as c\nfrom orders\nwhere a is not null */',
    "{# {{ config(materialized='view') }} #}",
    "-- depends_on: {{ ref('orders') }}",
    '-- noqa: disable=L016',
    '-- sqlfluff:rules:capitalisation keywords',
    '-- fmt: off',
    '/*+ broadcast the small table */',
    '-- ======\n-- === Final select ===\n----------',
    '-- TODO(data): leave the returns\n-- out of this total',
  ])('%j is no prose', (comment) => {
    expect(commented(`${comment}\nselect 1 as n`)).toEqual([]);
  });

  test.each([
    'order_id is never null',
    'keep only rows where total > 0',
    'select the latest row for each customer',
    'amount in cents',
    'Group by customer so that refunds are netted.',
  ])('%j is prose', (text) => {
    expect(commented(`-- ${text}\nselect 1 as n`)).toEqual([text]);
  });

  test('prose is kept beside code and directives', () => {
    const sql = '-- Returns are left out.\n-- where a = 1\nselect 1 as n -- always one -- noqa: L1';
    expect(commented(sql)).toEqual(['Returns are left out.', 'always one']);
  });

  test("a snapshot does not have its neighbour's", () => {
    const block = (name: string) =>
      `{% snapshot ${name} %}\n-- This is ${name}.\nselect 1 as n\n{% endsnapshot %}\n`;
    expect(said({ 'snapshots/s.sql': block('a') + block('b') }, 'b')).toEqual([
      ['This is b.', 'This is b.'],
    ]);
  });
});
