import fc from 'fast-check';
import { expect, test } from 'vitest';
import { closureOf } from '../../server/src/workspace/lineage/closure';
import { columnGraph } from '../../server/src/workspace/lineage/column-graph';
import { descriptionOf } from '../../server/src/workspace/lineage/descriptions';
import { projectWith } from '../support/project';

test('a closure holds what a plain search finds', () => {
  const links = fc.array(fc.tuple(fc.nat(25), fc.nat(25)), { maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(links, fc.array(fc.nat(25), { minLength: 1 }), (pairs, asked) => {
      const next = (vertex: number) =>
        pairs.filter(([a, b]) => a === vertex && a < b).map(([, b]) => b);
      const counts = (vertex: number) => vertex % 3 !== 0;
      const closure = closureOf(next, counts);
      for (const start of asked) {
        const found = new Set([start]);
        for (const vertex of found) for (const each of next(vertex)) found.add(each);
        const expected = [...found].filter(counts).sort();
        expect(closure.members(start).sort()).toEqual(expected);
        expect(closure.count(start)).toBe(expected.length);
      }
    }),
    { seed: 7 },
  );
});

test('a long chain needs no deep recursion', () => {
  const length = 50_000;
  const closure = closureOf<number>(
    (at) => (at + 1 < length ? [at + 1] : []),
    () => true,
  );
  expect([closure.count(0), closure.count(length - 2)]).toEqual([length, 2]);
});

const { analysis, node } = projectWith({
  'models/m0.sql': 'select x from raw.t',
  'models/m1.sql': `select x as y from {{ ref('m0') }}`,
  'models/m2.sql': `select y, y + 1 as z from {{ ref('m1') }}`,
  'models/m3.sql': `select y from {{ ref('m2') }} union all select z from {{ ref('m2') }}`,
  'models/m.yml': 'models: [{ name: m0, columns: [{ name: x, description: The x. }] }]',
});
const named = (relation: string, column: string) => ({ node: node(relation).id, relation, column });

test('a description is inherited only where the column is carried from one other', () => {
  expect(descriptionOf(analysis, named('m2', 'y'))).toEqual({
    text: 'The x.',
    from: named('m0', 'x'),
  });
  expect(descriptionOf(analysis, named('m2', 'z'))).toBeUndefined();
  expect(descriptionOf(analysis, named('m3', 'y'))).toBeUndefined();
});

test('a capped graph keeps the nearest columns on both sides', () => {
  const { nodes, edges, truncated } = columnGraph(analysis, named('m1', 'y'), 4);
  expect(nodes.map(({ name, side }) => `${side} ${name.relation}.${name.column}`)).toEqual([
    'focus m1.y',
    'upstream m0.x',
    'downstream m2.y',
    'downstream m2.z',
  ]);
  expect([edges.length, truncated]).toEqual([3, true]);
  expect(columnGraph(analysis, named('m1', 'y'), 6).truncated).toBe(false);
});
