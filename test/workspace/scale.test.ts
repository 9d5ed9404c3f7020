// Each shape would take hours if some layer were quadratic or exponential in it.
import { expect, test } from 'vitest';
import { keysOfSummary } from '../../server/src/facts/keys';
import { projectWith } from '../support/project';

const times = (count: number, write: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => write(index));

function read(files: Record<string, string>, name = 'a') {
  const { analysis, node } = projectWith(files);
  const { status, gap, summary } = analysis.digest(node(name).id);
  const keys = summary
    ? keysOfSummary(summary).map(({ columns }) => columns.map((column) => column.name).join())
    : [];
  return { status, reason: gap?.reason, key: keys[0] };
}

test.each([
  [
    '5,000 ORs',
    `select order_id from {{ ref('orders') }} where ${times(5000, (n) => `total = ${n}`).join(' or ')}`,
    'order_id',
  ],
  [
    '1,000 union arms',
    times(1000, (n) => `select ${n} as arm, order_id from {{ ref('orders') }}`).join(' union all '),
    'arm,order_id',
  ],
  [
    '2,000 CASE branches',
    `select order_id, case ${times(2000, (n) => `when total = ${n} then coupon`).join(' ')} end as c from {{ ref('orders') }}`,
    'order_id',
  ],
  [
    '60 CTEs that each read the last one twice',
    `with c0 as (select order_id, total from {{ ref('orders') }}), ${times(60, (n) => `c${n + 1} as (select a.order_id, a.total + b.total as total from c${n} as a join c${n} as b using (order_id))`).join()} select * from c60`,
    'order_id',
  ],
  [
    '60 aliases that each read the last one twice',
    `select order_id, total as t0, ${times(60, (n) => `t${n} + t${n} as t${n + 1}`).join()} from {{ ref('orders') }} where t60 > 0`,
    'order_id',
  ],
  [
    '60 left joins',
    `select o.order_id, ${times(60, (n) => `c${n}.email as e${n}`).join()} from {{ ref('orders') }} as o ${times(60, (n) => `left join {{ ref('customers') }} as c${n} on c${n}.customer_id = o.customer_id`).join(' ')}`,
    'order_id',
  ],
])('%s', (_, sql, key) => {
  expect(read({ 'models/a.sql': sql })).toEqual({ status: 'read', reason: undefined, key });
});

test('a chain of 1,000 models', () => {
  const models = times(
    1000,
    (n) =>
      `select a.order_id, b.status from {{ ref('${n === 0 ? 'orders' : `m${n - 1}`}') }} as a join {{ ref('orders') }} as b using (order_id)`,
  );
  const files = Object.fromEntries(models.map((sql, n) => [`models/m${n}.sql`, sql]));
  expect(read(files, 'm999')).toEqual({ status: 'read', reason: undefined, key: 'order_id' });
});

test('a model past a limit is unread with the reason, and costs no other', () => {
  const files = {
    'models/a.sql': `select ${'('.repeat(5000)}1${')'.repeat(5000)}`,
    'models/b.sql': "select 1 as n from {{ ref('a') }} limit 1",
  };
  expect(read(files)).toMatchObject({
    status: 'unread',
    reason: expect.stringContaining('nested'),
  });
  expect(read(files, 'b')).toMatchObject({ status: 'read', key: '' });
});
