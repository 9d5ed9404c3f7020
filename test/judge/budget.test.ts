import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Budget } from '../../server/src/judge/budget';
import { bytesOf } from '../../server/src/judge/protocol';

/** A token costs a dollar. Gives what was spent once the calls are made or refused. */
async function spending(cap: number, sizes: number[], tokensFor: (bytes: number) => number) {
  const budget = new Budget(cap, 1e6);
  for (const size of sizes) {
    const body = { model: 'x'.repeat(size), state: {}, questions: {} };
    (await budget.reserve(body))?.({ input_tokens: tokensFor(bytesOf(body)) });
  }
  return budget.spentUsd;
}

const sizes = fc.array(fc.nat(2000), { minLength: 1, maxLength: 20, size: 'max' });

test('no tokenizer takes a run over its cap', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(9000), sizes, async (cap, calls) => {
      let call = 0;
      const spent = await spending(cap, calls, (bytes) => (call++ % 3 === 2 ? bytes : bytes / 8));
      expect(spent).toBeLessThanOrEqual(cap);
    }),
    { seed: 1 },
  ));

test('nor does a charge on each call, once one has been seen', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 8000, max: 40_000 }), sizes, async (cap, calls) => {
      const spent = await spending(cap, calls, (bytes) => 5000 + bytes / 4);
      expect(spent).toBeGreaterThan(0);
      expect(spent).toBeLessThanOrEqual(cap);
    }),
    { seed: 1 },
  ));
