import { Random } from '../../facts/generate/random';

interface Table {
  readonly name: string;
  readonly key: string;
  /** The key of another entity, and the staging model of that entity. */
  readonly parent?: { readonly key: string; readonly table: Table } | undefined;
  readonly columns: readonly string[];
}

/** Real projects grow by adding subject areas, not by making each deeper. */
const MODELS_AN_AREA = 50;
const STAGING_AN_AREA = 15;
/** The share of joins that reach into the first area, whose models become hubs. */
const SHARED = 0.2;
const WORDS = 'name code region channel owner tier source reason label currency team'.split(' ');

const MACROS = `{% macro cents(column) %}round({{ column }} / 100.0, 2){% endmacro %}
{% macro tidy(column) %}nullif(trim(lower({{ column }})), ''){% endmacro %}
{% macro total_if(column, status) -%}
  sum(case when status = '{{ status }}' then {{ column }} else 0 end)
{%- endmacro %}
`;

/** A project of staging models, joins, roll-ups, windows and incremental models, with its YAML. */
export function generateProject(models: number, seed: number): Record<string, string> {
  const random = new Random(seed);
  const files: Record<string, string> = {
    'dbt_project.yml': `name: generated\nprofile: generated\nvars:\n  statuses: [open, paid, void]\n`,
    'profiles.yml': 'generated:\n  target: dev\n  outputs:\n    dev: { type: duckdb }\n',
    'macros/shared.sql': MACROS,
  };
  let shared: readonly Table[] = [];
  for (let area = 0; area * MODELS_AN_AREA < models; area++) {
    const tables: Table[] = [];
    const count = Math.min(MODELS_AN_AREA, models - area * MODELS_AN_AREA);
    for (let index = 0; index < count; index++) {
      const id = `a${area}_${index}`;
      const [table, sql] =
        index < STAGING_AN_AREA
          ? staging(id, random.chance(SHARED) ? shared : tables, random)
          : random.pick(SHAPES)(id, random.pick(tables.slice(-MODELS_AN_AREA / 2)), random);
      tables.push(table);
      files[`models/area_${area}/${table.name}.sql`] = `${sql}\n`;
    }
    if (area === 0) shared = tables.slice(0, STAGING_AN_AREA);
    files[`models/area_${area}/_models.yml`] =
      `version: 2\nmodels:\n${tables.map(described).join('')}`;
    files[`models/area_${area}/_sources.yml`] =
      `version: 2\nsources:\n  - name: a${area}\n    tables:\n` +
      tables
        .slice(0, STAGING_AN_AREA)
        .map(({ name }) => `      - name: raw_${name}\n`)
        .join('');
  }
  return files;
}

type Made = readonly [Table, string];

function staging(id: string, others: readonly Table[], random: Random): Made {
  const table = others.length > 0 ? random.pick(others) : undefined;
  const parent = table && { key: table.key, table };
  const words = random.shuffled(WORDS).slice(0, 4 + random.below(7));
  const name = `stg_${id}`;
  const items = [
    `id as ${id}_id`,
    ...(parent ? [`parent_id as ${parent.key}`] : []),
    'status',
    "{{ cents('amount_cents') }} as amount",
    'cast(updated as timestamp) as updated_at',
    ...words.map((word) => `{{ tidy('${word}') }} as ${id}_${word}`),
  ];
  return [
    { name, key: `${id}_id`, parent, columns: words.map((word) => `${id}_${word}`) },
    `with source as (select * from {{ source('${id.split('_')[0]}', 'raw_${name}') }}),
renamed as (\n  select\n    ${items.join(',\n    ')}\n  from source\n  where not is_deleted\n)
select * from renamed`,
  ];
}

const SHAPES = [joined, joined, rolledUp, latest, incremental];

function joined(id: string, from: Table, random: Random): Made {
  if (!from.parent) return latest(id, from);
  const { key, table } = from.parent;
  const added = table.columns.slice(0, 3);
  const columns = [...from.columns.slice(0, 20), ...added.map((_, index) => `${id}_c${index}`)];
  const items = [
    ...[from.key, key, 'status', 'amount', 'updated_at', ...from.columns.slice(0, 20)].map(
      (column) => `base.${column}`,
    ),
    ...added.map((column, index) => `coalesce(other.${column}, 'unknown') as ${id}_c${index}`),
  ];
  // Now and then a real mistake, so that findings are made and placed too.
  const filter = random.chance(0.1) ? "\n  where other.status = 'paid'" : '';
  return [
    { ...from, name: `int_${id}`, columns },
    `with base as (select * from {{ ref('${from.name}') }}),
other as (select * from {{ ref('${table.name}') }}),
final as (\n  select\n    ${items.join(',\n    ')}
  from base\n  left join other on other.${key} = base.${key}${filter}\n)
select * from final`,
  ];
}

function rolledUp(id: string, from: Table): Made {
  if (!from.parent) return incremental(id, from);
  const { key, table } = from.parent;
  return [
    { ...table, name: `agg_${id}`, columns: [...table.columns, `${id}_count`] },
    `with totals as (
  select
    ${key},
    {% for status in var('statuses') %}{{ total_if('amount', status) }} as ${id}_{{ status }},
    {% endfor %}count(*) as ${id}_count
  from {{ ref('${from.name}') }}
  group by 1
)
select other.*, coalesce(totals.${id}_count, 0) as ${id}_count, totals.${id}_paid
from {{ ref('${table.name}') }} as other
left join totals on totals.${key} = other.${key}`,
  ];
}

function latest(id: string, from: Table): Made {
  return [
    { ...from, name: `dim_${id}` },
    `with ranked as (
  select
    *,
    row_number() over (partition by ${from.parent?.key ?? 'status'} order by updated_at desc, ${from.key}) as ${id}_rank,
    case when amount > 1000 then 'large' when amount > 100 then 'medium' else 'small' end as ${id}_size
  from {{ ref('${from.name}') }}
)
select * from ranked where ${id}_rank <= 10`,
  ];
}

function incremental(id: string, from: Table): Made {
  return [
    { ...from, name: `fct_${id}` },
    `{{ config(materialized='incremental', unique_key='${from.key}') }}
select *, date_trunc('month', updated_at) as ${id}_month
from {{ ref('${from.name}') }}
{% if is_incremental() %}
where updated_at >= (select max(updated_at) - interval '3 days' from {{ this }})
{% endif %}`,
  ];
}

function described({ name, key, columns }: Table): string {
  const others = columns.map(
    (column) =>
      `      - name: ${column}\n        description: The ${column.replaceAll('_', ' ')}.\n`,
  );
  return `  - name: ${name}
    description: One row for each ${key}.
    columns:
      - name: ${key}
        data_tests: [unique, not_null]
${others.join('')}`;
}
