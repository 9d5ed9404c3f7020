export const AWKWARD = `=HYPERLINK("x") it's {{ 1 + 1 }} {% if %} %s \\ ;\né`;

const head = (type: string, id: string, day: number) => ({
  v: 1,
  type,
  id,
  at: `2026-03-0${day}T12:00:00+02:00`,
});
const lines = (...records: object[]) => records.map((each) => `${JSON.stringify(each)}\n`).join('');
const judgment = {
  family: 'column_role',
  version: 1,
  subject: 's1',
  state: 'h',
  asked: 'a',
  answeredBy: 'a-1',
  model: 'totals',
};

export const SHOP = {
  'models/orders.sql': 'select 1 as order_id, 5 as total',
  'models/totals.sql': `select order_id, total * 2 as doubled from {{ ref('orders') }} where total = null`,
  'models/schema.yml': `models:\n  - name: totals\n    columns:\n      - { name: doubled, description: "-1 if unknown" }\n`,
};

export const STORE = {
  '.grainline/verdicts/a.jsonl': lines({
    ...head('verdict', 'v1', 1),
    by: 'human',
    subject: 's1',
    verdict: 'agree',
    evidence: '007',
    note: AWKWARD,
  }),
  '.grainline/judgments/a.jsonl': lines(
    {
      ...head('judgment', 'j2', 2),
      ...judgment,
      probabilities: { measure: 0.9999999, label: 1e-7 },
    },
    { ...head('judgment', 'j1', 1), ...judgment, probabilities: { measure: 0.75, label: 0.25 } },
  ),
  '.grainline/observations/a.jsonl': lines({
    ...head('observation', 'o1', 1),
    ...{
      node: 'model.shop.orders',
      model: 'orders',
      columns: ['order_id'],
      target: 'dev',
      definition: 'd',
    },
    result: 'unique',
    counts: { rows: 5e9, nonNull: 5e9, distinct: 5e9, mostCopies: 1 },
  }),
};
