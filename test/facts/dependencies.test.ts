import fc from 'fast-check';
import { expect, test } from 'vitest';
import { attached } from '../../server/src/facts/attached';
import { closure, dependency, determines } from '../../server/src/facts/dependencies';
import { projectDependencies } from '../../server/src/facts/elimination';
import type { Dependency } from '../../server/src/facts/facts';

// Far apart, so that the shared tables must grow; -1 is the value that nothing is known of.
const value = fc.constantFrom(-1, 0, 1, 2, 4094, 4095, 9000, 70_000);
const values = (maxLength: number) => fc.array(value, { maxLength });
const dependencies = fc.array(
  fc
    .tuple(values(2), values(2), values(1))
    .map(([from, to, when]) => dependency(from, to, undefined, when)),
  { maxLength: 8 },
);

function fixpoint(all: readonly Dependency[], given: number[], nonNull: number[]) {
  const reached = new Set(given);
  for (let size = -1; size !== reached.size;) {
    size = reached.size;
    for (const { from, to, when } of all) {
      if (from.every((each) => reached.has(each)) && when.every((each) => nonNull.includes(each)))
        for (const each of to) reached.add(each);
    }
  }
  return reached;
}

test('each closure is the plain fixpoint, whatever was asked before it', () => {
  const question = fc.tuple(fc.nat(2), values(3), values(3));
  fc.assert(
    fc.property(
      fc.tuple(dependencies, dependencies, dependencies),
      fc.array(question, { minLength: 1 }),
      (lists, questions) => {
        for (const [index, given, nonNull] of questions) {
          const expected = fixpoint(lists[index], given, nonNull);
          expect(closure(lists[index], given, new Set(nonNull))).toEqual(expected);
        }
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test('a chain is followed to its end, however long', () => {
  const chain = Array.from({ length: 10_000 }, (_, index) => dependency([index], [index + 1]));
  expect(determines(chain, [0], [10_000])).toBe(true);
  expect(determines(chain, [5], [4])).toBe(false);
});

test('hiding values changes nothing among those that are kept', () => {
  fc.assert(
    fc.property(dependencies, fc.uniqueArray(value), fc.nat(4), (all, kept, count) => {
      const given = kept.slice(0, count);
      const shown = [...fixpoint(all, given, kept)].filter((each) => kept.includes(each));
      expect(fixpoint(projectDependencies(all, new Set(kept)), given, kept)).toEqual(
        new Set(shown),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('an attached result is made once, and is no part of the object or its copies', () => {
  let calls = 0;
  const numberOf = attached(() => ++calls);
  const object = { name: 'a' };
  expect([numberOf(object), numberOf(object), numberOf({ ...object })]).toEqual([1, 1, 2]);
  expect(Reflect.ownKeys(object)).toEqual(['name']);
});
