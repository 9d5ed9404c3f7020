import { RULES } from '../../server/src/rules/catalogue';
import { EXAMPLE_PROJECT } from '../../server/src/rules/example-project';
import type { Random } from '../facts/generate/random';

/** Each file that a day of editing may write, by the name that it keeps wherever it is moved. */
export const WRITERS: Readonly<Record<string, (random: Random) => string>> = {
  ...staging('orders', 'order_id', 'customer_id, status, ordered_on, coupon', 'total'),
  ...staging('customers', 'customer_id', 'email, country, signed_up_on', 'referrer_id'),
  ...staging('payments', 'payment_id', 'order_id, currency, paid_on', 'amount'),
  ...Object.fromEntries([0, 1, 2, 3, 4, 5].map((n) => [`models/marts/m${n}.sql`, mart])),
  'models/marts/revenue.sql': (random) => `select c.customer_id, sum(o.total) as total
from {{ ref('stg_orders') }} as o
${random.pick(['left', 'inner'])} join {{ ref('stg_customers') }} as c on c.customer_id = o.customer_id
join {{ ref('stg_payments') }} as p on p.order_id = o.order_id
where {{ wanted('c') }}
group by 1`,
  'macros/wanted.sql': (random) =>
    macro('wanted(t)', random.pick(["{{ t }}.country = 'NZ'", '{{ t }}.email = null', 'true'])),
  'macros/tidy.sql': (random) =>
    macro('tidy(c)', random.pick(['{{ c }}', 'nullif({{ c }}, 0)', '{{ tools.filled(c) }}'])),
  'dbt_packages/tools/macros/filled.sql': (random) =>
    macro('filled(c)', random.pick(['coalesce({{ c }}, 0)', 'case when {{ c }} > 0 then 1 end'])),
  'dbt_packages/tools/dbt_project.yml': () => 'name: tools\n',
  'models/staging/staging.yml': (random) =>
    properties(random, {
      stg_orders: 'order_id',
      stg_payments: 'order_id',
      stg_customers: 'email',
    }),
  'models/marts/marts.yml': (random) =>
    properties(random, { revenue: 'total', m0: 'order_id', m1: 'customer_id', m2: 'order_id' }),
  'models/sources.yml': (random) => `sources:
  - name: shop
    tables:
      - name: ${random.pick(['orders', 'orders', 'payments'])}
        columns: [{ name: order_id, data_tests: [${random.pick(['unique', 'not_null'])}] }]\n`,
  'seeds/orders.csv': (random) => seed(random, 'seeds/orders.csv'),
  'seeds/payments.csv': (random) => seed(random, 'seeds/payments.csv'),
  'seeds/properties.yml': (random) =>
    padding(random, '#') +
    EXAMPLE_PROJECT['seeds/properties.yml'].replaceAll('[not_null, unique]', (tests) =>
      random.chance(0.8) ? tests : '[not_null]',
    ),
  'dbt_project.yml': (random) => `name: store
profile: store
model-paths: ${random.pick(['[models]', '[models]', '[models, attic]'])}
vars: { joined: ${random.pick(['left', 'inner'])} }
models:
  store:
    +materialized: ${random.pick(['table', 'view', 'incremental'])}
    marts:
      old: { +enabled: ${random.chance(0.5)} }
      ${random.pick(['', '+unique_key: order_id'])}\n`,
  'profiles.yml': (random) =>
    EXAMPLE_PROJECT['profiles.yml'].replace('duckdb', random.pick(['duckdb', 'postgres'])),
  'grainline.yml': (random) =>
    random.pick([
      '',
      'rules:\n  join_fanout: { severity: "off" }\n',
      'rules:\n  null_unsafe_comparison: { severity: info }\n  narrow_read: { severity: error }\n',
      'rules:\n  join_fanout: { severity: info, select: "stg_payments+" }\n',
      'waivers:\n  - { model: revenue, rule: join_fanout, reason: known }\n',
      'models:\n  payments:\n    keys: [[order_id]]\n',
    ]),
  'dbt-bouncer.yml': (random) =>
    `${padding(random, '#')}catalog_checks: [{ code: CA006 }]\nmanifest_checks:\n` +
    random
      .some(CONVENTIONS, 3, 8)
      .map((entry) => `  - { ${entry} }\n`)
      .join(''),
  'target/catalog.json': (random) => {
    const name = random.pick(['total', 'tax']);
    const nodes = { 'model.store.revenue': { columns: { [name]: { name, type: 'INTEGER' } } } };
    return JSON.stringify({ nodes });
  },
  '.dbtignore': (random) => random.pick(['', 'm3.sql\n', 'models/marts/old/\n']),
};

/** Between them, they read a model's own files, its config, its readers, macros and the project. */
const CONVENTIONS = [
  'code: MO008',
  'code: MO023',
  'code: MO012, permitted_materializations: [table]',
  'code: MO034, max_downstream_models: 1',
  'code: MO042, selector: stg_payments+',
  'code: MO044',
  'code: MA005',
  'code: MA002, regexp_pattern: .*null',
  'code: SO007',
  'code: SO008',
  'code: SO010',
  'code: TE003, materialization: view',
];

/** Where a file may be moved to, by the top folder that it starts in. */
export const FOLDERS: Readonly<Record<string, readonly string[] | undefined>> = {
  models: ['models', 'models/staging', 'models/marts', 'models/marts/old', 'models/a/b', 'attic'],
  macros: ['macros', 'macros/shared'],
  seeds: ['seeds', 'seeds/raw'],
};

export function firstFiles(random: Random): Record<string, string> {
  const written = Object.entries(WRITERS).map(([file, write]) => [file, write(random)] as const);
  return { ...EXAMPLE_PROJECT, ...Object.fromEntries(written) };
}

function staging(name: string, key: string, others: string, number: string) {
  const from = `from {{ ref('${name}') }} as t`;
  const write = (random: Random) =>
    padding(random, '--') +
    random.pick([
      `select * ${from}`,
      `select * ${from}`,
      `select ${key}, ${others}, {{ tidy('${number}') }} as ${number} ${from}`,
      `select ${key}, ${others} ${from}`,
      `select t.*, s.warehouse ${from} {{ var('joined') }} join {{ ref('stock') }} as s on s.units = t.${number}`,
      `select * ${from} qualify row_number() over (partition by ${others.split(',')[0]} order by ${number}) = 1`,
      `select * from {{ source('shop', '${name}') }}`,
      `select {% for c in adapter.get_columns_in_relation(ref('${name}')) %}{{ c.name }}, {% endfor %}1 as one ${from}`,
    ]);
  return { [`models/staging/stg_${name}.sql`]: write };
}

/** The rules' own examples, moved onto the staging models, so that each new rule joins the test. */
function mart(random: Random): string {
  const other = `{{ ref('m${random.below(6)}') }}`;
  if (random.chance(0.1)) return `select * from ${other}`;
  if (random.chance(0.1))
    return `select sum(o.total) as total from {{ ref('stg_orders') }} as o join ${other} as m using (order_id)`;
  const examples = RULES.map(({ example }) => example).filter(({ bad }) => /\bselect\b/.test(bad));
  const sql = random.pick(examples)[random.chance(0.8) ? 'bad' : 'good'];
  const silenced = random.chance(0.15) ? '-- noqa: disable=GRAINLINE_JOIN_FANOUT\n' : '';
  const moved = sql.replaceAll(/ref\('(orders|customers|payments)'\)/g, "ref('stg_$1')");
  return padding(random, '--') + silenced + moved;
}

function properties(random: Random, columns: Readonly<Record<string, string>>): string {
  const entries = random.some(Object.entries(columns), 1, 4).map(
    ([model, column]) => `  - name: ${model}
    config: ${random.pick(['{}', '{}', '{ access: public }', '{ contract: { enforced: true } }'])}
    columns:
      - name: ${column}
        data_tests: [${random.some(['unique', 'not_null'], 0, 2).join(', ')}]\n`,
  );
  return `${padding(random, '#')}models:\n${entries.join('')}`;
}

function macro(signature: string, body: string): string {
  return `{% macro ${signature} %}${body}{% endmacro %}\n`;
}

function seed(random: Random, file: string): string {
  const header = EXAMPLE_PROJECT[file].trim().split(',');
  return `${header.filter((_, index) => index === 0 || random.chance(0.9)).join(',')}\n`;
}

/** Moves what follows, so that a stale range shows. */
function padding(random: Random, comment: string): string {
  return `${comment} note\n`.repeat(random.below(3));
}
