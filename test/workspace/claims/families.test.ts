import { describe, expect, test } from 'vitest';
import { conceptsText } from '../../../server/src/cli/judging/concepts';
import { conceptsOf } from '../../../server/src/workspace/judged/claims/concepts';
import { TEXT_FAMILIES } from '../../../server/src/workspace/judged/families/text';
import { asksIn, judgedProject, type Answering } from '../../support/judged';
import { allFindings } from '../../support/project';

type Files = Record<string, string>;

const allClaims: Answering = ({ family }) =>
  family.name === 'sentence_kind' ? 'claim_about_rule' : undefined;
const asks = (family: string, files: Files) => asksIn(judgedProject(files, allClaims), family);
const states = (family: string, files: Files) =>
  asks(family, files).map(({ state }) => JSON.stringify(state));

const PAID =
  "select order_id, total * 1.2 as gross from {{ ref('orders') }} where status = 'placed'";
const ONLY_PLACED = 'One row for each order that is placed and has not yet been shipped.';
const ALL_ORDERS = 'One row for each order of any status, returned orders among them too.';
const commented = (text: string, sql = PAID) => ({ 'models/m.sql': `-- ${text}\n${sql}` });
const described = (text: string, name = 'm') => ({
  [`models/${name}.sql`]: PAID,
  [`models/${name}.yml`]: `models:\n  - name: ${name}\n    description: ${text}\n`,
});
const documented = (name: string, column: string, text: string) => ({
  [`models/${name}.sql`]: `select ${column} from raw.${name}`,
  [`models/${name}.yml`]: `models:\n  - name: ${name}\n    columns:\n      - { name: ${column}, description: ${text} }\n`,
});
const tested = (column: string, name: string, reader: string) => ({
  'models/m.sql': `select ${column}, amount from raw.sales`,
  'models/m.yml': `models:\n  - name: m\n    columns:\n      - { name: ${column}, data_tests: [${name}] }\n`,
  'models/report.sql': reader,
});
const JOINED = {
  'models/j.sql': `select c.email from {{ ref('customers') }} c join {{ ref('orders') }} o on o.customer_id = c.referrer_id`,
};
const AMOUNTS = {
  ...documented('fees', 'amount', 'What the bank charged'),
  ...documented('stock_moves', 'amount', 'Units that were moved'),
};

/** For each answer, a project that should get it, and what its state must hold to show that. */
const STATES: Record<string, Record<string, [Files, ...string[]]>> = {
  description_drift: {
    true: [described(ALL_ORDERS), 'of any status', "keep where orders.status = 'placed'"],
    false: [described(ONLY_PLACED), 'is placed', '"one_row_per":["order_id"]', "= 'placed'"],
  },
  sentence_kind: Object.fromEntries(
    Object.entries({
      claim_about_output: 'There is one row for each order.',
      claim_about_rule: 'Shipped orders are left out.',
      rationale: 'Finance needs this for the forecast.',
      history: 'This used to read the legacy table.',
      instruction: 'Ask the data team before changing this.',
      not_a_statement: 'Order details',
    }).map(([kind, text]) => [kind, [commented(text), text, 'a comment']]),
  ),
  claim_alignment: {
    supports: [commented('gross is a fifth more than the price.'), 'a fifth', 'orders.total * 1.2'],
    contradicts: [commented('Orders of any status are kept.'), 'any status', "status = 'placed'"],
    says_nothing: [commented('gross is in euros.'), 'in euros', '"name":"gross"'],
  },
  same_concept: {
    different: [AMOUNTS, 'the bank charged', 'Units that were moved'],
    unsettled: [
      { 'models/j.sql': 'select a.v from raw.a a join raw.b b on a.k1 = b.ref' },
      '"column":"k1"',
      '"column":"ref"',
    ],
    same: [
      {
        ...documented('calls', 'cust_no', 'The customer who rang'),
        ...documented('visits', 'customer_id', 'The customer who came'),
      },
      'customer who rang',
      'customer who came',
    ],
  },
  severity_fit: {
    cosmetic: [
      tested('note', 'not_null', 'select 1 as n'),
      '"note"',
      'in no join',
      'no other table',
    ],
    worth_a_look: [
      tested('region', 'not_null', "select region from {{ ref('m') }} group by 1"),
      'no value',
      '"joined_filtered_or_grouped_on_in":["report"]',
    ],
    corrupts_a_figure: [
      tested('fee', 'not_null', "select sum(fee) as fees from {{ ref('m') }}"),
      '"aggregated_in":["report"]',
    ],
  },
};

describe.each(TEXT_FAMILIES)('$name', ({ name, options }) => {
  test.each(Object.keys(options))('has a state that shows %s', (option) => {
    const [files, ...shown] = STATES[name][option];
    const matching = states(name, files).filter((it) => shown.every((part) => it.includes(part)));
    expect(matching).toHaveLength(1);
  });

  test('has states that outlast reformatting, and hold no SQL comment', () => {
    const rest = {
      ...described(ALL_ORDERS),
      'models/m.yml': `${described(ALL_ORDERS)['models/m.yml']}    columns:\n      - { name: paid, description: Never empty., data_tests: [not_null] }\n`,
    };
    const plain = `select o.order_id, p.amount as paid from {{ ref('orders') }} o left join {{ ref('payments') }} p on p.order_id = o.order_id where o.status = 'placed'`;
    const spread = `with x as (select * from {{ ref('orders') }})\nSELECT x.order_id,\n  y.AMOUNT /* hush */ AS paid\nFROM x\nLEFT OUTER JOIN {{ ref('payments') }} AS y\n  ON x.order_id = y.order_id\nWHERE (x.status='placed')`;
    const before = states(name, { ...rest, 'models/m.sql': plain });
    expect(before).not.toEqual([]);
    expect(states(name, { ...rest, 'models/m.sql': spread })).toEqual(before);
  });
});

describe('description_drift', () => {
  test('leaves out short and shared descriptions', () => {
    expect(states('description_drift', described('One row for each order.'))).toEqual([]);
    const shared = { ...described(ALL_ORDERS), ...described(ALL_ORDERS, 'n') };
    expect(states('description_drift', shared)).toEqual([]);
  });

  test("shows a column's description with that column alone", () => {
    const text = 'The total of the order before any tax is added to it';
    const files = { ...documented('m', 'gross', text), 'models/m.sql': PAID };
    expect(asks('description_drift', files).map(({ state }) => state)).toMatchObject([
      { description: text, code: { columns: [{ expression: 'orders.total * 1.2' }] } },
    ]);
  });

  test.each([
    [0.6, [ALL_ORDERS]],
    [0.59, []],
  ])('at %d marks %j', (probability, marked) => {
    const project = judgedProject(described(ALL_ORDERS), ({ family }) =>
      family.name === 'description_drift' ? probability : undefined,
    );
    const texts = allFindings(project)
      .filter(({ rule }) => rule === 'description_contradicts_code')
      .map(({ place }) => project.analysis.lines(place.file).text.slice(place.start, place.end));
    expect(texts).toEqual(marked);
  });
});

describe('claim_alignment', () => {
  test.each([
    ['There is one row for each sale.', []],
    ['The `gross` has tax in it.', [['gross']]],
    ['Each order id has one gross.', [['order_id', 'gross']]],
    ['gross_margin is not here.', []],
    ['No coupon is needed.', []],
  ])('%j names %j', (text, names) => {
    const found = asks('claim_alignment', commented(text)).map(({ state }) =>
      (state.code as { columns: { name: string }[] }).columns.map(({ name }) => name),
    );
    expect(found).toEqual(names);
  });

  test('says where SQL could not be read', () => {
    const files = commented('gross is never negative.', `${PAID} {{ unknown_macro() }}`);
    expect(states('claim_alignment', files)).toEqual([expect.stringContaining('"…"')]);
  });
});

describe('same_concept', () => {
  test('a join is a label, and leaves no trace in the state', () => {
    const sql = (on: string) => ({
      'models/j.sql': `select p.amount, r.amount as back from {{ ref('payments') }} p join {{ ref('refunds') }} r on ${on}`,
    });
    const [joined] = asks('same_concept', sql('p.amount = r.amount'));
    const [apart] = asks('same_concept', sql('true'));
    expect([joined.questions[0].label, apart.questions[0].label]).toEqual(['same', undefined]);
    expect(joined.state).toEqual(apart.state);
  });

  test('two copies of one column are not asked about', () => {
    const files = {
      'models/s.sql': "select order_id as id from {{ ref('orders') }}",
      'models/j.sql':
        "select s.id from {{ ref('s') }} s join {{ ref('orders') }} o on s.id = o.order_id",
    };
    expect(states('same_concept', files)).toEqual([]);
  });

  const report = (answering: Answering) => {
    const { analysis } = judgedProject({ ...JOINED, ...AMOUNTS }, (question, ask) =>
      question.family.name === 'same_concept' ? answering(question, ask) : undefined,
    );
    return conceptsText(conceptsOf(analysis, analysis.checked()), 0).join('\n');
  };

  test('the report lists both kinds, with the agreement on joins', () => {
    expect(report(({ label }) => label ?? 'different')).toBe(
      [
        'One concept under different names',
        '  0.90  customers.referrer_id  orders.customer_id  joined at models/j.sql:1',
        '',
        'One name for different concepts',
        '  0.90  fees.amount  stock_moves.amount',
        '',
        'Of 1 pair that the project joins on, the judge calls 1 the same, 0 different and 0 unsettled: 100% agreement (95% interval: 21% to 100%).',
        '2 of 2 pairs judged.',
      ].join('\n'),
    );
  });

  test('it names joins that the judge doubts, and says what is not judged', () => {
    expect(report(() => 'different')).toMatch(/judged different\n.*referrer_id[^]* 0% agreement/);
    expect(report(() => ({ same: 0.6 }))).toMatch(/different names\n {2}none/);
    expect(report(() => undefined)).toMatch(/^0 of 2 pairs judged\.\n.*judge same_concept/);
  });
});
