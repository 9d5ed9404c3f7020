// A step cannot be interrupted, so what one step reads is how long a hover may wait.
import { afterEach, expect, test, vi } from 'vitest';
import { missingColumn } from '../../server/src/rules/contracts/missing-column';
import type { Rule } from '../../server/src/rules/rule';
import { ChangeTracker } from '../../server/src/workspace/comparison/change-tracker';
import { Comparison } from '../../server/src/workspace/comparison/comparison';
import { definitionsOfOutput } from '../../server/src/workspace/meaning/definition';
import * as models from '../../server/src/workspace/model';
import { projectWith, ROOT } from '../support/project';

const READERS = 10;
const FROM = "from {{ ref('orders') }}";
const kinds = (last: string) =>
  `case when total > 0 then 'a' when total < 0 then 'b' else '${last}' end`;
const HUB = `select order_id, total, ${kinds('b')} as kind ${FROM}`;

afterEach(() => vi.restoreAllMocks());

function withHub(hub: string | undefined, reader: string, rules: readonly Rule[] = []) {
  const readers = Array.from({ length: READERS }, (_, at) => [
    `models/r${at}.sql`,
    `select ${reader} from {{ ref('hub') }}`,
  ]);
  return projectWith(
    {
      ...(Object.fromEntries(readers) as Record<string, string>),
      ...(hub !== undefined && { 'models/hub.sql': hub }),
    },
    { rules },
  );
}

test.each([
  ['a new column', HUB, HUB.replace('total,', 'total, coupon,'), 'total'],
  ['a lost column', HUB, HUB.replace('total,', ''), 'total'],
  ['a new filter', HUB, `${HUB} where total > 1`, 'count(*) as n'],
  [
    'a new value',
    HUB,
    HUB.replace(kinds('b'), kinds('c')),
    "case kind when 'a' then 1 when 'b' then 2 else 0 end as n",
  ],
  ['a star that is spelt out', 'select * from raw.t', 'select a from raw.t', 'a, b'],
  ['a deletion', HUB, undefined, 'total'],
])('comparing %s in a hub reads one model a step', (_, before, after, reader) => {
  const comparison = new Comparison(
    withHub(after, reader).analysis,
    withHub(before, reader).analysis,
  );
  const read = vi.spyOn(models, 'readModel');
  const tracker = new ChangeTracker();
  const counts = new Set<number>();
  for (const steps = tracker.update(comparison, () => true); !steps.next().done; read.mockClear())
    counts.add(read.mock.calls.length);
  expect(tracker.changes()).not.toEqual([]);
  expect(counts.add(read.mock.calls.length)).toEqual(new Set([0, 1]));
});

test('comparing reads each model once on each side', () => {
  const [after, before] = [HUB.replace('total,', 'total, coupon,'), HUB].map((hub) =>
    withHub(hub, '*'),
  );
  const read = vi.spyOn(models, 'readModel');
  Array.from(
    new ChangeTracker().update(new Comparison(after.analysis, before.analysis), () => true),
  );
  expect(read).toHaveBeenCalledTimes(2 * (READERS + 1));
});

test('the readers of a lost column ask only once whether the hub could have more', () => {
  const { analysis } = withHub(HUB, 'gone', [missingColumn]);
  const read = vi.spyOn(models, 'readModel');
  const raised = analysis.checked().flatMap(({ id }) => analysis.digest(id).raised);
  expect(raised).toHaveLength(READERS);
  expect(read.mock.calls.filter(([{ name }]) => name === 'hub')).toHaveLength(2);
});

test('following a column reads each ancestor once, and never the open model again', () => {
  const chain = Array.from({ length: READERS }, (_, at) => [
    `models/m${at + 1}.sql`,
    `select * from {{ ref('m${at}') }}`,
  ]);
  const { analysis, node } = projectWith({
    'models/m0.sql': 'select 1 as a, 2 as b',
    ...(Object.fromEntries(chain) as Record<string, string>),
  });
  const { id, file } = node(`m${READERS}`);
  analysis.host.setBuffer(file, analysis.project.text(id));
  const follow = (column: string) =>
    definitionsOfOutput(analysis, { node: id, relation: id, column });
  expect(follow('a')).toMatchObject([{ file: `${ROOT}/models/m0.sql` }]);
  const read = vi.spyOn(models, 'readModel');
  const [{ start }] = follow('b');
  expect(analysis.model(id)).toBeDefined();
  expect(read).not.toHaveBeenCalled();
  analysis.host.setBuffer(`${ROOT}/models/m0.sql`, '\nselect 1 as a, 2 as b');
  expect(follow('b')).toMatchObject([{ start: start + 1 }]);
});
