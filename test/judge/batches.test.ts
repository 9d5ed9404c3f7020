import { expect, test } from 'vitest';
import { pendingIn, roundsOf } from '../../server/src/judge/batches';
import { Client } from '../../server/src/judge/client';
import { Sender } from '../../server/src/judge/sender';
import { setupOf } from '../../server/src/judge/setup';
import { Tally } from '../../server/src/judge/tally';
import type { Family } from '../../server/src/workspace/judged/family';
import { judgedIn } from '../../server/src/workspace/judged/judged';
import { folderWith } from '../cli/run';
import { filtered, opened, serving } from './project';
import type { Played, ServerOptions } from './server';

/** It asks the same questions of every node. */
function family(count: number, text = 'short'): Family {
  return {
    name: 'trial',
    version: 1,
    summary: '',
    type: 'noul',
    options: { true: 'It is', false: 'It is not' },
    rules: [],
    *ask({ file }) {
      const questions = Array.from({ length: count }, (_, n) => ({
        about: [String(n)],
        instructions: `Is ${n} in \`text\`?`,
        title: '',
        at: { file, start: 0, end: 0 },
      }));
      yield { state: { text }, questions };
    },
  };
}

async function asked(asking: Family, options?: ServerOptions, ...faults: Played[]) {
  const { server, env } = await serving(options);
  server.play(...faults);
  const scope = opened(folderWith(filtered(3)));
  const setup = setupOf({ ...scope, env });
  const tally = new Tally();
  const pending = await pendingIn(scope, [asking], setup);
  tally.expect(pending);
  const sender = new Sender(setup, await Client.open(setup), judgedIn(scope.analysis), tally);
  await sender.sendAll(pending.batches);
  const left = await pendingIn(scope, [asking], setup);
  return {
    sizes: server.requests.map(({ body }) => Object.keys(body?.questions ?? {}).length),
    stored: left.cached.map(({ about }) => about[0]),
    faults: tally.faults(),
  };
}

test('a call holds at most 64 questions, and those that nodes share are asked once', async () => {
  const { sizes, stored } = await asked(family(70));
  expect(sizes).toEqual([64, 6]);
  expect(stored).toHaveLength(70);
});

test('a call stays under the token limit', async () => {
  const { sizes, stored } = await asked(family(20, 'x'.repeat(117_000)), { maxTokens: 32_000 });
  expect(sizes).toEqual([12, 8]);
  expect(stored).toHaveLength(20);
});

test('a call that the server finds too large is split', async () => {
  const { sizes, stored, faults } = await asked(family(8), { maxTokens: 100 });
  expect(sizes).toEqual([8, 4, 2, 2, 4, 2, 2]);
  expect({ stored: stored.length, faults }).toEqual({ stored: 8, faults: [] });
});

test('a state that is too large alone is reported, by us or by the server', async () => {
  const faults = [expect.stringMatching(/over the token limit.*2 questions on `m0`/)];
  expect(await asked(family(2, 'x'.repeat(120_000)))).toEqual({ sizes: [], stored: [], faults });
  expect(await asked(family(2), { maxTokens: 9 })).toEqual({
    sizes: [2, 1, 1],
    stored: [],
    faults,
  });
});

test.each<Played>(['missing answer', 'unknown option', 'bad probability'])(
  'the good answers beside a %s are kept',
  async (fault) => {
    expect((await asked(family(3), {}, fault)).stored).toEqual(['1', '2']);
  },
);

test('a family waits for those that it needs, and one with no rule goes last', () => {
  const needs = { idle: [], a: [], b: ['a'], c: ['absent'], d: ['b', 'c'] };
  const families = Object.entries(needs).map(([name, after]) => ({
    ...family(0),
    name,
    after,
    rules: name === 'idle' ? [] : ['rule'],
  }));
  const names = roundsOf(families).map((round) => round.map(({ name }) => name));
  expect(names).toEqual([['a', 'c'], ['b'], ['d', 'idle']]);
});
