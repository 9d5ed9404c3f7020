import { describe, expect, it } from 'vitest';
import { Analysis } from '../../server/src/workspace/analysis';
import { Comparison } from '../../server/src/workspace/comparison/comparison';
import { createDiskHost } from '../../server/src/workspace/files/disk-host';
import { inventoryOf } from '../../server/src/workspace/inventory';
import { allFindings } from '../support/project';
import { projectOnDisk } from './project';

const REVENUE = `select p.region, sum(o.total) as revenue
from {{ ref('orders') }} as o
join {{ ref('people') }} as p on p.person_id = o.customer_id
group by p.region`;
const PEOPLE = `select id as person_id, region, is_current from {{ source('crm', 'contacts') }}`;
const FILES = {
  'models/sources.yml': 'sources: [{ name: crm, tables: [{ name: contacts }] }]',
  'models/people.sql': PEOPLE,
  'models/revenue.sql': REVENUE,
};
const TESTED = {
  'models/people.yml':
    'models: [{ name: people, columns: [{ name: person_id, data_tests: [unique] }] }]',
};

function open(files: Record<string, string> = {}) {
  const project = projectOnDisk({ ...FILES, ...files });
  return {
    ...project,
    keys: (name: string) => inventoryOf(project.analysis, project.node(name)).keys,
    found: () => allFindings(project).map(({ rule, severity }) => `${rule} ${severity}`),
  };
}

describe('a counted key', () => {
  it('reaches children as observed, with its count and time', () => {
    const { count, keys } = open();
    expect(keys('people')).toEqual([]);
    count('crm.contacts:id', { rows: 1204 });
    expect(keys('people')).toMatchObject([
      { columns: ['person_id'], origin: 'observed', ignoresNulls: false },
    ]);
    expect(keys('people')[0]!.steps[0]!.message).toBe(
      'a count found no duplicate of `id` in `crm.contacts` (1,204 rows on local, 2027-01-14 09:11 UTC)',
    );
  });

  it.each([
    [{ nulls: 2 }, [true]],
    [{ nulls: 100 }, []],
    [{ rows: 0 }, []],
    [{ duplicates: 1 }, []],
  ])('with %j gives the keys %j, by whether they ignore NULLs', (counts, expected) => {
    const { count, keys } = open();
    count('people:person_id', counts);
    expect(keys('people').map(({ ignoresNulls }) => ignoresNulls)).toEqual(expected);
  });

  it('does not weaken a declared one, and outlasts a count that failed', () => {
    const { count, keys } = open(TESTED);
    count('people:person_id', { nulls: 1 });
    count('people:region');
    count('people:region', { rows: 0 });
    expect(keys('people').map(({ columns, origin }) => `${columns[0]} ${origin}`)).toEqual([
      'region observed',
      'person_id declared',
    ]);
  });

  it('lapses while its SQL or that of a parent differs, layout and comments aside', () => {
    const { count, keys, write } = open({
      'models/child.sql': `select * from {{ ref('people') }}`,
    });
    count('child:person_id');
    write('models/people.sql', `-- people\r\n${PEOPLE.replace('select', 'SELECT {# all #}\r\n')}`);
    expect(keys('child')).toHaveLength(1);
    write('models/people.sql', `${PEOPLE} cross join (values (1), (2)) as twice (n)`);
    expect(keys('child')).toEqual([]);
    write('models/people.sql', PEOPLE);
    expect(keys('child')).toHaveLength(1);
  });

  it('is no contract change when it lapses', () => {
    const { root, analysis, count, write } = open({
      'models/child.sql': `select * from {{ ref('people') }}`,
    });
    count('people:person_id');
    const before = new Analysis(root, createDiskHost(), { ...analysis.options, rules: [] });
    for (const { id } of before.checked()) before.contract(id);
    write('models/people.sql', PEOPLE.replace('region,', 'region, city,'));
    const kinds = new Comparison(analysis, before).all().changes.map(({ kind }) => kind);
    expect(new Set(kinds)).toEqual(new Set(['column_added']));
  });

  it('clears a fan-out that it disproves', () => {
    const { count, found } = open({
      'models/revenue.sql': `select sum(o.total) as paid from {{ ref('orders') }} as o
        join {{ ref('payments') }} as p on p.order_id = o.order_id`,
    });
    expect(found()).toEqual(['join_fanout warning']);
    count('payments:order_id');
    expect(found()).toEqual([]);
  });
});

describe('counted duplicates', () => {
  it.each(['people:person_id', 'crm.contacts:id', 'people:person_id,region'])(
    'in %s are evidence of a fan-out',
    (key) => {
      const project = open();
      expect(project.found()).toEqual([]);
      project.count(key, { duplicates: 3 });
      expect(project.found()).toEqual(['join_fanout warning']);
      expect(allFindings(project)[0]!.related.at(-1)!.message).toMatch(
        /count found 3 duplicates .*100 rows on local/,
      );
    },
  );

  it.each([
    [
      'a filter',
      REVENUE.replace(
        "{{ ref('people') }}",
        "(select * from {{ ref('people') }} where region <> 'old')",
      ),
    ],
    ['a condition', REVENUE.replace('o.customer_id', 'o.customer_id and p.is_current')],
    ['a WHERE', REVENUE.replace('group by', 'where p.is_current group by')],
    ['a further column', REVENUE.replace('o.customer_id', 'o.customer_id and p.region = o.coupon')],
    [
      'DISTINCT',
      REVENUE.replace(
        "{{ ref('people') }}",
        "(select distinct person_id, region from {{ ref('people') }})",
      ),
    ],
  ])('add nothing after %s', (_, text) => {
    const { count, found } = open({ 'models/revenue.sql': text });
    const before = found();
    count('people:person_id', { duplicates: 3 });
    expect(found()).toEqual(before);
  });

  it('are named in the message, and break a tested key of the model that joins', () => {
    const project = open({
      'models/revenue.sql': `select o.order_id, p.region from {{ ref('orders') }} as o
        left join {{ ref('people') }} as p on p.person_id = o.customer_id`,
      'models/revenue.yml':
        'models: [{ name: revenue, columns: [{ name: order_id, data_tests: [unique] }] }]',
    });
    project.count('people:person_id', { duplicates: 3 });
    expect(allFindings(project).map(({ message }) => message)).toEqual([
      '`order_id` is tested as unique, and can repeat: a row of `orders` can match several of `people`, where a count found duplicates of `person_id`.',
    ]);
  });

  it('are ignored where the SQL cannot give them', () => {
    const { count, keys, found } = open({
      'models/people.sql': `select id as person_id, max(region) as region from {{ source('crm', 'contacts') }} group by id`,
    });
    count('people:person_id', { duplicates: 3 });
    expect([keys('people')[0]?.origin, found()]).toEqual(['derived', []]);
  });

  it('refute a tested key, and are reported at the test', () => {
    const project = open(TESTED);
    project.count('people:person_id', { duplicates: 3 });
    expect(project.keys('people')).toEqual([]);
    expect(project.found()).toEqual(['join_fanout warning', 'key_stopped_holding error']);
    const { place, message } = allFindings(project)[1]!;
    expect(place.file).toMatch(/people\.yml$/);
    expect(message).toBe(
      '`people` is declared to have one row per `person_id`, but a count found 3 duplicates (100 rows on local, 2027-01-14 09:11 UTC).',
    );
  });

  it('are reported in a key that held before on that target, until it holds again there', () => {
    const { count, found, write } = open({ 'models/revenue.sql': 'select 1 as one' });
    count('people:person_id', { target: 'dev' });
    count('people:person_id', { target: 'prod', duplicates: 1 });
    expect(found()).toEqual([]);
    count('people:person_id', { target: 'prod' });
    write('models/people.sql', `${PEOPLE} where is_current`);
    count('people:person_id', { target: 'prod', duplicates: 1 });
    count('people:person_id', { target: 'dev' });
    expect(found()).toEqual(['key_stopped_holding warning']);
    count('people:person_id', { target: 'prod' });
    expect(found()).toEqual([]);
    count('people:person_id', { target: 'prod', nulls: 1 });
    expect(found()).toEqual(['key_stopped_holding warning']);
  });
});

it('names a record whose result does not fit its counts, and does not use it', () => {
  const { analysis, findings, count, keys, write } = open();
  count('people:person_id', { duplicates: 3 });
  write(
    '.grainline/observations/11.jsonl',
    JSON.stringify({ ...analysis.observations.all()[0], result: 'unique' }),
  );
  expect(keys('people')).toEqual([]);
  expect(findings.storedFaults()).toMatchObject([
    { message: expect.stringContaining('does not fit') },
  ]);
});
