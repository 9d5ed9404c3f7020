import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkWholeProject } from '../../../server/src/workspace/findings/project-checks';
import { describeCases } from '../../support/cases';
import { fixed } from '../../support/fixes';
import { allFindings, projectWith, ROOT } from '../../support/project';

type Files = Readonly<Record<string, string>>;

describeCases(import.meta.dirname);

const live = (rule: string, files: Files, baseline?: Files) =>
  allFindings(projectWith(files), baseline && projectWith(baseline)).filter(
    (each) => each.rule === rule && !each.suppressedBy,
  );
const messages = (...asked: Parameters<typeof live>) => live(...asked).map((it) => it.message);
const saying = (...parts: string[]) => parts.map((part): unknown => expect.stringContaining(part));
const statusOf = (name: string, files: Files) =>
  checkWholeProject(projectWith(files).findings).classes.find((it) => it.name === name)?.status;

const ORDERS = `select order_id, total from {{ ref('orders') }}`;
const NARROWED = `select order_id from {{ ref('orders') }}`;
const SOURCES = { 'models/sources.yml': 'sources: [{ name: raw, tables: [{ name: visits }] }]' };
const PUBLIC = { 'models/m.yml': 'models: [{ name: m, access: public }]' };
const odcs = (version: string, more = '') => ({
  'contracts/m.odcs.yaml': `kind: DataContract\nversion: ${version}\n${more}schema:
  - name: Sales
    physicalName: analytics.m
    properties: [{ name: Order, physicalName: order_id }, { name: total }]`,
});

describe('unknown_ref', () => {
  const of = (call: string, files: Files = {}) =>
    messages('unknown_ref', {
      ...SOURCES,
      ...files,
      'models/m.sql': `select 1 from {{ ${call} }}`,
    });
  const hub = (name: string) => ({ 'packages.yml': `packages: [{ package: ${name} }]` });

  it('tells a missing model, source and version from a disabled one', () => {
    expect(of(`ref('ordrs')`)).toEqual(saying('The nearest is `orders`'));
    expect(of(`source('raw', 'visit')`)).toEqual(saying('The nearest is `raw.visits`'));
    expect(of(`source('raw', 'x')`)).toEqual([expect.not.stringContaining('nearest')]);
    expect(of(`ref('orders', v=2)`)).toEqual(saying('has no versions'));
    const off = { 'models/off.sql': '{{ config(enabled=false) }} select 1' };
    expect(of(`ref('off')`, off)).toEqual(saying('`off` is disabled'));
    const versions = {
      'models/a_v1.sql': ORDERS,
      'models/a.yml': 'models: [{ name: a, versions: [{ v: 1 }] }]',
    };
    expect(of(`ref('a', v=2)`, versions)).toEqual(saying('has only `v1`'));
  });

  it('is quiet until every package that could hold it is present', () => {
    expect(of(`ref('x')`, hub('fivetran/stripe'))).toEqual([]);
    expect(statusOf('unknown_ref', hub('fivetran/stripe'))).toBe('not_run');
    expect(of(`ref('store', 'x')`, hub('fivetran/stripe'))).toHaveLength(1);
    expect(of(`ref('x')`, hub('dbt-labs/dbt_utils'))).toHaveLength(1);
    const installed = { 'dbt_packages/stripe/dbt_project.yml': 'name: stripe' };
    expect(of(`ref('x')`, { ...hub('fivetran/stripe'), ...installed })).toHaveLength(1);
  });

  it('is quiet on other projects, on broken YAML and on a setting that it must guess', () => {
    expect(of(`ref('finance', 'x')`)).toEqual([]);
    expect(of(`source('a', 'bee')`, { 'models/b.yml': 'sources: [{ name: a, bee' })).toEqual([]);
    const off = { 'models/off.sql': `{{ config(enabled=env_var('ON', '') == '1') }} select 1` };
    expect(of(`ref('off')`, off)).toEqual([]);
    const sql = `select 1 {% if run_query('select 1') %} from {{ ref('nope') }} {% endif %}`;
    expect(messages('unknown_ref', { 'models/m.sql': sql })).toEqual([]);
  });

  it('leaves it to an installing project to enable a model', () => {
    const files = {
      'models/off.sql': '{{ config(enabled=false) }} select 1',
      '../app/dbt_project.yml': 'name: app',
      '../app/packages.yml': 'packages: [{ local: ../project }]',
    };
    expect(of(`ref('off')`, files)).toEqual([]);
  });

  it('finds one in a macro, in Python and in SQL that does not parse', () => {
    const macro = { 'macros/t.sql': '{% macro t(n) %}{{ ref(n) }}{% endmacro %}' };
    expect(of(`t('nope')`, macro)).toHaveLength(1);
    const python = { 'models/p.py': `def model(dbt, session):\n  return dbt.ref("nope")` };
    expect(messages('unknown_ref', python)).toHaveLength(1);
    const broken = `select ) from {{ ref('nope') }}`;
    expect(messages('unknown_ref', { 'models/m.sql': broken })).toHaveLength(1);
    const silenced = `${broken} -- noqa: GRAINLINE_UNKNOWN_REF`;
    expect(messages('unknown_ref', { 'models/m.sql': silenced })).toEqual([]);
  });

  it('waits for the save', () => {
    const { analysis, findings, node } = projectWith({ 'models/m.sql': ORDERS });
    analysis.host.setBuffer(`${ROOT}/models/m.sql`, ORDERS.replace('orders', 'ord'));
    expect(findings.of(node('m').id)).toEqual([]);
  });

  it('offers the nearest name', () => {
    expect(
      fixed('unknown_ref', `select 1 from {{ source("rw", 'visit') }}`, { files: SOURCES }),
    ).toEqual({
      'Change to raw.visits': `select 1 from {{ source("raw", 'visits') }}`,
    });
  });
});

describe('missing_column', () => {
  it('does not trust a catalog, even through a star', () => {
    const id = 'source.store.raw.visits';
    const files = {
      ...SOURCES,
      'target/catalog.json': JSON.stringify({
        nodes: {},
        sources: { [id]: { columns: { a: { name: 'a', type: 'int', index: 1 } } } },
      }),
      'models/all.sql': `select * from {{ source('raw', 'visits') }}`,
      'models/some.sql': `with v as (select * from {{ ref('all') }}) select a, b from v`,
      'models/m.sql': `select c from {{ ref('some') }}`,
    };
    expect(projectWith(files).analysis.summary(id)?.open).toBe(false);
    expect(messages('missing_column', files)).toEqual(saying('`some` has no column `c`'));
  });

  it('offers only a name that may have been meant', () => {
    const sql = (name: string) => `select o.${name} from {{ ref('orders') }} o group by o.${name}`;
    expect(fixed('missing_column', sql('stauts'))).toEqual({ 'Change to status': sql('status') });
    expect(fixed('missing_column', sql('weight'))).toEqual({});
  });

  it('reads the far end of a relationship', () => {
    const test = `{ relationships: { to: "ref('orders')", field: id } }`;
    const files = {
      'models/m.sql': ORDERS,
      'models/m.yml': `models: [{ name: m, columns: [{ name: order_id, tests: [${test}] }] }]`,
    };
    expect(messages('missing_column', files)).toEqual(saying('`orders` has no column `id`'));
  });

  it('holds a model to its data contract, citing both', () => {
    const [finding, ...others] = live('missing_column', {
      ...odcs('1.0.0'),
      'models/m.sql': NARROWED,
    });
    expect(others).toEqual([]);
    expect(finding?.message).toContain(
      '`m` has no column `total`, so it breaks this data contract',
    );
    expect(
      [finding, ...(finding?.related ?? [])].map((it) => path.basename(it?.place.file ?? '')),
    ).toEqual(['m.odcs.yaml', 'm.sql']);
    const retired = odcs('1.0.0', 'status: retired\n');
    expect(live('missing_column', { ...retired, 'models/m.sql': NARROWED })).toEqual([]);
    const older = { 'datacontract.yaml': 'models: { m: { fields: { total: { type: int } } } }' };
    expect(live('missing_column', { ...older, 'models/m.sql': NARROWED })).toHaveLength(1);
  });

  it('can be waived there, and the waiver counts as used', () => {
    const files = {
      ...odcs('1.0.0'),
      'models/m.sql': NARROWED,
      'grainline.yml': 'waivers: [{ model: m, rule: missing_column, reason: soon }]',
    };
    expect([...live('missing_column', files), ...live('unused_suppression', files)]).toEqual([]);
  });
});

describe('published models', () => {
  const uncontracted = (files: Files, config = '') =>
    messages('published_without_contract', {
      ...files,
      'models/m.sql': `{{ config(${config}) }}${ORDERS}`,
    });
  const ENFORCED = `contract={'enforced': true}`;

  it('are public, exposed, or read by a sibling project', () => {
    expect(uncontracted({})).toEqual([]);
    expect(uncontracted(PUBLIC)).toEqual(saying('it is public'));
    const exposure = { 'models/e.yml': `exposures: [{ name: board, depends_on: ["ref('m')"] }]` };
    expect(uncontracted(exposure)).toEqual(saying('the exposure `board` reads it'));
    const sibling = {
      '../finance/dbt_project.yml': 'name: finance',
      '../finance/dependencies.yml': 'projects: [{ name: store }]',
      '../finance/models/f.sql': `select * from {{ ref('store', 'm') }}`,
    };
    expect(uncontracted(sibling)).toEqual(saying('the project `finance` reads it'));
  });

  it('need a contract that can be enforced', () => {
    expect(uncontracted(PUBLIC, ENFORCED)).toEqual([]);
    expect(uncontracted({ ...PUBLIC, ...odcs('1.0.0') })).toEqual([]);
    expect(uncontracted(PUBLIC, `${ENFORCED}, materialized='ephemeral'`)).toEqual(
      saying('`ephemeral`'),
    );
    const incremental = `${ENFORCED}, materialized='incremental'`;
    expect(uncontracted(PUBLIC, incremental)).toEqual(saying('`on_schema_change`'));
    expect(uncontracted(PUBLIC, `${incremental}, on_schema_change='fail'`)).toEqual([]);
  });

  it.each([
    [`with o as (select * from {{ ref('orders') }}) select * from o`, 1],
    [
      `select o.*, c.email from {{ ref('orders') }} o join {{ ref('customers') }} c using (customer_id)`,
      1,
    ],
    [`select * exclude (coupon) from {{ ref('orders') }}`, 1],
    [
      `with o as (select * from {{ ref('orders') }}), final as (select total from o) select * from final`,
      0,
    ],
    [`with o as (${ORDERS}) select o.* from o join {{ ref('refunds') }} using (order_id)`, 0],
  ])('should not follow a star: %s', (sql, count) => {
    expect(live('select_star_past_staging', { ...PUBLIC, 'models/m.sql': sql })).toHaveLength(
      count,
    );
    expect(live('select_star_past_staging', { 'models/m.sql': sql })).toEqual([]);
  });
});

describe('unversioned_breaking_change', () => {
  const breaks = (before: Files, after: Files) =>
    messages('unversioned_breaking_change', after, { 'models/m.sql': ORDERS, ...before });
  const narrowed = { 'models/m.sql': NARROWED };
  const versions = (list: string) => ({
    'models/m.yml': `models: [{ name: m, access: public, versions: [${list}] }]`,
  });
  const V1 = '{ v: 1, defined_in: m }';

  it('tells all the breaks of one model in one finding', () => {
    const other = { 'models/m.sql': `select status from {{ ref('orders') }}` };
    expect(breaks(PUBLIC, { ...PUBLIC, ...other })).toEqual([
      expect.stringMatching(/The grain moved.*`order_id` was removed.*`total` was removed/),
    ]);
  });

  it('holds a model to what it promised in the baseline', () => {
    expect(breaks(PUBLIC, { ...PUBLIC, ...narrowed })).toEqual(saying('`total`'));
    expect(breaks(PUBLIC, narrowed)).toHaveLength(1);
    expect(breaks(PUBLIC, {})).toEqual(saying('Keep it until'));
    expect(breaks({}, { ...PUBLIC, ...narrowed })).toEqual([]);
    const wider = ORDERS.replace('total', 'total, status');
    expect(breaks(PUBLIC, { ...PUBLIC, 'models/m.sql': wider })).toEqual([]);
  });

  it('wants both a new version and a date', () => {
    const both = { ...narrowed, 'models/m_v2.sql': NARROWED };
    expect(breaks(versions(V1), { ...both, ...versions(`${V1}, { v: 2 }`) })).toEqual(
      saying('Give the old version a `deprecation_date`'),
    );
    const dated = versions('{ v: 1, defined_in: m, deprecation_date: 2030-01-01 }, { v: 2 }');
    expect(breaks(versions(V1), { ...both, ...dated })).toEqual([]);
  });

  it('lets a model take versions, and a version go once its date has passed', () => {
    expect(breaks(PUBLIC, { 'models/m.sql': ORDERS, ...versions(V1) })).toEqual([]);
    const next = { 'models/m_v2.sql': NARROWED };
    const until = (day: string) => ({
      ...next,
      ...versions(`{ v: 1, defined_in: m, deprecation_date: ${day} }, { v: 2 }`),
    });
    expect(breaks(until('2025-01-01'), { ...next, ...versions('{ v: 2 }') })).toEqual([]);
    expect(breaks(until('2030-01-01'), { ...next, ...versions('{ v: 2 }') })).toHaveLength(1);
  });

  it("takes a data contract's major version for a new version", () => {
    expect(breaks(odcs('1.0.0'), { ...narrowed, ...odcs('1.1.0') })).toHaveLength(1);
    expect(breaks(odcs('1.0.0'), { ...narrowed, ...odcs('2.0.0') })).toEqual([]);
  });

  it('is listed as not run without a baseline', () => {
    const name = 'unversioned_breaking_change';
    expect(statusOf(name, { ...PUBLIC, ...narrowed })).toBe('not_run');
    expect(statusOf(name, narrowed)).toBe('not_applicable');
  });
});
