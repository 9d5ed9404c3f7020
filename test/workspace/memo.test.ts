import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { KEPT_REVISIONS, Memos, type Step } from '../../server/src/workspace/files/memo';

function inputs(initial: Record<string, number>) {
  const memos = new Memos();
  const values = new Map(Object.entries(initial));
  const input = memos.step((name: string) => values.get(name));
  const set = (name: string, value: number) => {
    values.set(name, value);
    input.forget(name);
  };
  return { memos, input, set };
}

test('a step runs again only when it is asked, and something that it read differs', () => {
  const { memos, input, set } = inputs({ a: 1, b: 1 });
  const compute = vi.fn((name: string) => (input(name) ?? 0) * 2);
  const double = memos.step(compute);
  expect([double('a'), double('a')]).toEqual([2, 2]);
  set('b', 2);
  set('a', 1);
  expect(double('a')).toBe(2);
  set('a', 3);
  expect(double.isCurrent('a')).toBe(false);
  expect(compute).toHaveBeenCalledTimes(1);
  expect(double('a')).toBe(6);
});

test('an equal result keeps its identity, and disturbs no reader', () => {
  const { memos, input, set } = inputs({ a: 1 });
  const parity = memos.step((name: string) => ({ odd: (input(name) ?? 0) % 2 }), {
    equal: (before, after) => before.odd === after.odd,
  });
  const compute = vi.fn((name: string) => parity(name));
  const reader = memos.step(compute);
  const first = reader('a');
  set('a', 3);
  expect(reader('a')).toBe(first);
  expect(compute).toHaveBeenCalledTimes(1);
});

test('a failed look-up is a read, and a branch no longer taken is not', () => {
  const { memos, input, set } = inputs({ fallback: 1 });
  const step = memos.step((name: string) => input(name) ?? input('fallback'));
  expect(step('a')).toBe(1);
  set('a', 5);
  expect(step('a')).toBe(5);
  set('fallback', 2);
  expect(step.isCurrent('a')).toBe(true);
});

test('an untracked read makes no dependency', () => {
  const { memos, input, set } = inputs({ a: 1 });
  const step = memos.step((name: string) => memos.untracked(() => input(name)));
  step('a');
  set('a', 2);
  expect(step('a')).toBe(1);
});

test('an error is remembered until its cause changes', () => {
  const { memos, input, set } = inputs({ a: 0 });
  const compute = vi.fn((name: string) => {
    if (input(name) === 0) throw new Error('zero');
    return input(name);
  });
  const step = memos.step(compute);
  expect(() => step('a')).toThrow('zero');
  expect(() => step('a')).toThrow('zero');
  expect(compute).toHaveBeenCalledTimes(1);
  set('a', 1);
  expect(step('a')).toBe(1);
});

test('a step that needs itself gets its fallback, and recovers when the cycle is broken', () => {
  const { memos, input, set } = inputs({ 1: 2, 2: 1 });
  const depth: Step<number, number> = memos.step(
    (key) => {
      const next = input(String(key));
      return next ? depth(next) + 1 : 0;
    },
    { reentered: () => NaN },
  );
  expect([depth(1), depth(2)]).toEqual([NaN, NaN]);
  set('1', 0);
  expect([depth(2), depth(1)]).toEqual([1, 0]);

  const loop: Step<string, number> = memos.step((key) => loop(key));
  expect(() => loop('a')).toThrow('needs its own result');
});

test('what no step reads any more is dropped in time, unless it is an input or was asked for', () => {
  const { memos, input, set } = inputs({ typed: 0 });
  const inner = memos.step((key: number) => input(`file ${key}`));
  const lookUp = memos.step((key: number) => inner(key));
  const model = memos.step(() => lookUp(input('typed') ?? 0));
  const type = (key: number) => {
    set('typed', key);
    model(undefined);
  };
  lookUp(0);
  for (const key of [0, 1, 2, 3]) type(key);
  expect(lookUp.keys()).toEqual([0, 1, 2, 3]);
  for (let count = 0; count <= 2 * KEPT_REVISIONS; count++) type(2);
  expect(lookUp.keys()).toEqual([0, 2]);
  expect(inner.keys()).toEqual([0, 2]);
  expect(input.isCurrent('file 1')).toBe(true);
  set('file 1', 7);
  type(1);
  expect(model(undefined)).toBe(7);
});

test('after any edits, every step gives what a fresh run does', () => {
  const SIZE = 6;
  const edit = fc.tuple(fc.nat(SIZE - 1), fc.nat(2 ** SIZE), fc.nat(SIZE - 1), fc.boolean());
  const property = fc.property(fc.array(edit, { maxLength: 40 }), (edits) => {
    const { memos, input, set } = inputs({});
    // An input's bits say which earlier steps are read.
    const compute = (key: number, recur: (key: number) => number) => {
      const bits = input(String(key)) ?? 0;
      let sum = bits;
      for (let other = 0; other < key; other++) if (bits & (1 << other)) sum += recur(other);
      return sum % 3;
    };
    const step: Step<number, number> = memos.step((key) => compute(key, step));
    const fresh = (key: number): number => compute(key, fresh);
    for (const [key, value, asked, isLater] of edits) {
      for (let count = 0; isLater && count < KEPT_REVISIONS; count++) input.forget(String(asked));
      set(String(key), value);
      expect(step(asked)).toBe(fresh(asked));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
