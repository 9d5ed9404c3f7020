import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Location, LocationLink } from 'vscode-languageserver';
import { cleanUp, edit, HOOK_MS, type Editor } from './editor';
import { SHOP } from './shop';

const FILES = {
  ...SHOP,
  'models/everything.sql': "select * from {{ ref('report') }}",
  'models/top.sql': "select spend as paid, spend * 2 as twice from {{ ref('everything') }}",
  'models/last.sql': "select twice from {{ ref('top') }}\nwhere paid > 0",
  'models/people.sql': "select * from {{ source('crm', 'people') }}",
  'models/phones.sql': "select p.phone from {{ ref('people') }} as p",
  'models/steps.sql': `with a as (
  select 1 as n
  union all
  select 2 as m
),
b as (select * from a)
select x.n from b as x join a on a.n = x.n`,
};

let editor: Editor;
beforeAll(async () => {
  editor = await edit(FILES);
}, HOOK_MS);
afterAll(cleanUp, HOOK_MS);

describe('definition', () => {
  test.each([
    ['report.sql', "ref('sp^end')", ['models/spend.sql:1']],
    ['customers.sql', "'peo^ple'", [expect.stringMatching(/^models\/schema.yml:4 name: people/)]],
    ['orders.sql', 'doll^ars', [expect.stringMatching(/^macros\/dollars.sql:2/)]],
    ['orders.sql', 'from ren^amed', ['models/orders.sql:1 renamed']],
    ['report.sql', 's.sp^end', ['models/spend.sql:1 sum(total) as spend']],
    ['top.sql', 'select sp^end', ['models/report.sql:1 s.spend']],
    ['orders.sql', 'sta^tus', ['seeds/raw_orders.csv:1 status']],
    ['orders.sql', 'as order^_id', ['seeds/raw_orders.csv:1 id']],
    ['customers.sql', 'em^ail', ['models/schema.yml:6 email']],
    ['steps.sql', 'select x.^n', ['models/steps.sql:2 1 as n', 'models/steps.sql:4 2 as m']],
    ['schema.yml', 'name: order^_id', ['models/orders.sql:3 id as order_id']],
    ['schema.yml', 'name: ord^ers', ['models/orders.sql:1']],
    ['schema.yml', "ref('cust^omers')", ['models/customers.sql:1']],
    ['schema.yml', 'field: cust^omer_id', ['models/customers.sql:1 customer_id']],
    ['report.sql', 'wh^ere', []],
  ])('in %s, of %s', async (file, marked, expected) => {
    const links = await editor.askAt<LocationLink[]>('definition', `models/${file}`, marked);
    expect(
      links.map((link) => editor.describe({ uri: link.targetUri, range: link.targetRange })),
    ).toEqual(expected);
  });

  test('is a plain location for a client without links', async () => {
    const plain = await edit(SHOP, { plain: true });
    const found = await plain.askAt<Location[]>('definition', 'models/report.sql', 'c.em^ail');
    expect(found.map((each) => plain.describe(each))).toEqual(['models/customers.sql:1 email']);
  });
});

describe('references', () => {
  async function references(file: string, marked: string, includeDeclaration = false) {
    const context = { includeDeclaration };
    const found = await editor.askAt<Location[]>('references', file, marked, { context });
    return found.map((each) => editor.describe(each));
  }

  test('follow a column through stars and renames, but not into what is computed', async () => {
    expect(await references('models/spend.sql', 'as sp^end')).toEqual([
      'models/spend.sql:1 spend',
      'models/report.sql:1 spend',
      'models/top.sql:1 spend',
      'models/top.sql:1 paid',
      'models/top.sql:1 spend',
      'models/last.sql:2 paid',
    ]);
  });

  test('follow a column that no model lists', async () => {
    expect(await references('models/phones.sql', 'p.ph^one')).toEqual([
      'models/phones.sql:1 phone',
    ]);
  });

  test('start from YAML or a seed, with the declaration if it is asked for', async () => {
    expect(await references('models/schema.yml', 'name: to^tal')).toEqual([
      'models/spend.sql:1 total',
    ]);
    expect(await references('seeds/raw_orders.csv', 'sta^tus', true)).toEqual([
      'seeds/raw_orders.csv:1 status',
      'models/orders.sql:5 status',
    ]);
  });

  test("list a model's refs, from a ref or from the model", async () => {
    const expected = ["models/report.sql:2 ref('spend')"];
    expect(await references('models/report.sql', "ref('sp^end')")).toEqual(expected);
    expect(await references('models/spend.sql', '^select')).toEqual(expected);
  });

  test("list a CTE's readers, an alias's uses and a macro's calls", async () => {
    expect(await references('models/steps.sql', 'with ^a')).toEqual([
      'models/steps.sql:6 a',
      'models/steps.sql:7 a',
      'models/steps.sql:7 a',
    ]);
    expect(await references('models/steps.sql', 'as ^x')).toHaveLength(3);
    expect(await references('models/orders.sql', 'doll^ars')).toEqual([
      "models/orders.sql:6 dollars('cents')",
    ]);
  });
});
