import { expect, test } from 'vitest';
import type { TraceReport } from '../../shared/src/report';
import { folderWith, grainline, json, refused } from './run';
import { SHOP } from './shop';

test('the text is a tree each way, with what each hop did and where', async () => {
  const root = folderWith(SHOP);
  const { out } = await grainline(folderWith({}), ['trace', 'Spend.TOTAL', root]);
  expect(out).toBe(`Upstream
  spend.total  aggregated by SUM  models/spend.sql:3
  │  can be NULL because of the left join to \`orders\`
  └─ orders.amount  computed by CAST  models/orders.sql:4
     └─ raw.orders.cents  source  models/shop.yml:3

Downstream  1 model · 1 column made from it · 1 exposure (board)
  spend.total  aggregated by SUM  models/spend.sql:3
  └─ big_spenders.total  carried  models/big_spenders.sql:1
`);
});

test("a source's undocumented column is followed through a star", async () => {
  const root = folderWith({
    ...SHOP,
    'models/everything.sql': `select * from {{ source('raw', 'orders') }}`,
    'models/rushed.sql': `select upper(courier) as courier from {{ ref('everything') }} where courier <> ''`,
  });
  expect(await json<TraceReport>(root, 'trace raw.orders.courier')).toMatchObject({
    schemaVersion: 1,
    upstream: [{ relation: 'raw.orders', kind: 'source', sources: [] }],
    downstream: [
      { relation: 'raw.orders' },
      { relation: 'everything', provenance: 'from_source', shapesRowsOf: ['rushed'] },
      { relation: 'rushed', by: 'UPPER', path: 'models/rushed.sql', readers: [] },
    ],
    reach: { columns: 2, models: 2, rowModels: 1, exposures: [] },
  });
});

test('a wrong name gets the nearest ones, and an unread model its fault', async () => {
  const root = folderWith({ ...SHOP, 'models/bad.sql': 'select 1,\n(' });
  await Promise.all([
    refused(grainline(root, 'trace spnd.total'), /"spnd"\. Nearest: spend\b/),
    refused(grainline(root, 'trace spend.totl'), /no column "totl"\. Nearest: total\./),
    refused(grainline(root, 'trace spend'), 'as in spend.customer_id'),
    refused(grainline(root, 'trace bad.x'), 'models/bad.sql:2:'),
  ]);
});
