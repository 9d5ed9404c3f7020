import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { preview } from '../../server/src/judge/preview';
import { judge, type JudgeRequest } from '../../server/src/judge/run';
import { judgedIn } from '../../server/src/workspace/judged/judged';
import { folderWith, read, write, type Files } from '../cli/run';
import { SHOP } from '../cli/shop';
import { filtered, KEY, opened, serving } from './project';
import { ANSWERING_MODEL, type Played, type ServerOptions } from './server';

const FAMILY = 'predicate_intent';

async function judging(models: number, options?: ServerOptions, limits: Files = {}) {
  const { server, env } = await serving(options);
  const root = folderWith(filtered(models));
  const request = () => ({ ...opened(root), families: [FAMILY], env: { ...env, ...limits } });
  const run = (more: Partial<JudgeRequest> = {}) => judge({ ...request(), ...more });
  const stored = () => {
    const { analysis, nodes } = opened(root);
    return nodes.flatMap((node) => judgedIn(analysis).of(node, FAMILY));
  };
  return { server, env, root, request, run, stored };
}

test('answers are stored, and only a changed state or judging model is asked again', async () => {
  const { server, root, run, stored } = await judging(3, { answer: () => ['scope_limit', 0.8] });
  expect(await run()).toMatchObject({ answered: 3, cached: 0, calls: 3, faults: [] });
  expect(stored()[0]).toMatchObject({
    answer: 'scope_limit',
    probability: 0.8,
    record: { asked: 'jev-latest', answeredBy: ANSWERING_MODEL, model: 'm0' },
  });
  expect(await run()).toMatchObject({ cached: 3, calls: 0, spentUsd: 0 });

  write(root, 'models/m1.sql', `select id from raw.orders where status = 'new'`);
  expect(await run()).toMatchObject({ answered: 1, cached: 2 });
  write(root, 'grainline.yml', 'judge: { model: jev-preview }');
  expect(await run()).toMatchObject({ answered: 3, cached: 0 });
  expect(server.requests.at(-1)?.body?.model).toBe('jev-preview');
});

test('a preview sends and writes nothing, and shows the very bytes that a run sends', async () => {
  const { server, root, request, run } = await judging(3);
  const { requests, estimatedUsd } = await preview(request());
  expect(server.requests).toEqual([]);
  expect(fs.existsSync(`${root}/.grainline`)).toBe(false);
  expect((await run()).spentUsd).toBeCloseTo(estimatedUsd, 12);
  expect(server.requests.map(({ text }) => text).sort()).toEqual(
    requests.map(({ body }) => JSON.stringify(body)).sort(),
  );
});

test('claims are written before they are checked, and a second run asks nothing', async () => {
  const { env } = await serving();
  const sentence = 'The amount is never below zero.';
  const orders = `-- ${sentence}\n${SHOP['models/orders.sql']}`;
  const root = folderWith({ ...SHOP, 'models/orders.sql': orders });
  const { provisional } = await preview({ ...opened(root), env });
  expect(provisional).toContainEqual({ family: 'claim_alignment', after: ['sentence_kind'] });

  const { families, faults } = await judge({ ...opened(root), env });
  expect(faults).toEqual([]);
  expect(read(root, 'claims.yml')).toContain(sentence);
  expect(families.find(({ name }) => name === 'claim_alignment')?.answered).toBeGreaterThan(0);
  expect(await judge({ ...opened(root), env })).toMatchObject({ calls: 0, unanswered: 0 });
});

test('calls overlap, up to the limit', async () => {
  const { server, run } = await judging(9, { delayMs: 150 }, { GRAINLINE_JUDGE_CONCURRENCY: '3' });
  await run();
  expect(server.peak).toBe(3);
});

test('calls keep to the rate limit', async () => {
  const { run } = await judging(5, {}, { GRAINLINE_JUDGE_REQUESTS_PER_MINUTE: '600' });
  const started = performance.now();
  await run();
  expect(performance.now() - started).toBeGreaterThanOrEqual(400);
});

test.each<[Played, number]>([
  [{ status: 429, headers: { 'retry-after': '1' } }, 1000],
  [{ status: 429, headers: { 'retry-after-ms': '900', 'retry-after': '600' } }, 900],
  [{ status: 529, headers: { 'retry-after-ms': '800' } }, 800],
  [{ status: 529 }, 370],
  [{ status: 408, headers: { 'retry-after-ms': '1' } }, 0],
  ['hang up', 370],
])('%j is retried after a wait', async (fault, wait) => {
  const { server, run } = await judging(1);
  server.play(fault);
  expect(await run()).toMatchObject({ answered: 1, calls: 2, faults: [] });
  const [first = 0, second = 0] = server.requests.map(({ at }) => at);
  expect(second - first).toBeGreaterThanOrEqual(wait);
});

test.each<Played>(['stall', 'stalled body'])(
  'a %s times out, and counts as spent',
  async (fault) => {
    const limits = { GRAINLINE_JUDGE_TIMEOUT_MS: '200', GRAINLINE_JUDGE_RETRIES: '0' };
    const { server, run } = await judging(1, {}, limits);
    server.play(fault);
    const { unanswered, spentUsd, faults } = await run();
    expect({ unanswered, faults }).toEqual({
      unanswered: 1,
      faults: [expect.stringContaining('no whole reply in 0.2 s')],
    });
    expect(spentUsd).toBeGreaterThan(0);
  },
);

test.each<[Played, string]>([
  ['html', 'a web page'],
  [{ status: 200, body: { error: 'busy' } }, 'a reply with no answers'],
  [{ status: 422, body: { detail: 'bad state' } }, '422 (bad state)'],
  ['missing answer', 'no answer'],
  ['unknown option', 'an option that was not offered'],
  ['bad probability', 'a probability outside 0 to 1'],
])('%j is reported, not stored, and asked in the next run', async (fault, reason) => {
  const { server, run, stored } = await judging(2);
  server.play(fault);
  const outcome = await run();
  expect(outcome).toMatchObject({ answered: 1, unanswered: 1, calls: 2, stoppedBy: undefined });
  expect(outcome.faults).toEqual([expect.stringContaining(reason)]);
  expect(outcome.faults[0]).toContain('1 question on `m0`');
  expect(stored()).toHaveLength(1);
  expect(await run()).toMatchObject({ answered: 1, cached: 1 });
});

test.each<Played>([
  { status: 401 },
  { status: 402 },
  { status: 403 },
  { status: 404 },
  { status: 429, headers: { 'retry-after': '3600' } },
])('%j ends the run after one call', async (fault) => {
  const { server, run } = await judging(5);
  server.play(fault);
  expect(await run()).toMatchObject({ calls: 1, unanswered: 5, spentUsd: 0, stoppedBy: 'refusal' });
});

test('a server that is down ends the run, at no cost', async () => {
  const { server, run } = await judging(9, {}, { GRAINLINE_JUDGE_RETRIES: '0' });
  await server.close();
  expect(await run()).toMatchObject({
    calls: 2,
    spentUsd: 0,
    stoppedBy: 'refusal',
    faults: [expect.stringContaining('ECONNREFUSED')],
  });
});

test('a redirect is not followed', async () => {
  const { server, run } = await judging(1);
  const other = (await serving()).server;
  server.play({ status: 307, headers: { location: `${other.url}/v1/systemone` } });
  expect((await run()).faults[0]).toContain('Redirects are not followed');
  expect(other.requests).toEqual([]);
});

test('a key that the server repeats is not shown', async () => {
  const { run } = await judging(1, { key: 'another' });
  const outcome = await run();
  expect(outcome.faults[0]).toContain('Bearer [key]). Check the key (TYPESAFE_API_KEY in the env');
  expect(JSON.stringify(outcome)).not.toContain(KEY);
});

test("the SDK's own reading of the environment has no effect", async () => {
  const { server, run } = await judging(1, { key: undefined });
  const other = (await serving()).server;
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('TYPESAFE_BASE_URL', other.url);
  vi.stubEnv('TYPESAFE_API_KEY', KEY);
  vi.stubEnv('TYPESAFE_LOG_LEVEL', 'not a level');
  expect(await run({ env: {}, editor: { baseUrl: server.url } })).toMatchObject({ answered: 1 });
  expect(server.requests[0]?.headers.authorization).toBe('Bearer none');
  expect(other.requests).toEqual([]);
});

test('the cap counts calls in flight, at what calls really cost', async () => {
  // Each call costs $0.042, far over its estimate.
  const { run } = await judging(12, { usage: { input_tokens: 1e6 }, delayMs: 20 });
  const outcome = await run({ maxSpendUsd: 0.15 });
  expect(outcome).toMatchObject({ calls: 3, answered: 3, unanswered: 9, stoppedBy: 'cap' });
  expect(outcome.summary).toBe(
    'Stopped before passing the cap of $0.15. 3 questions answered in 3 calls, for $0.13; at least 9 left for another run.',
  );
  expect(await run({ maxSpendUsd: 0 })).toMatchObject({ calls: 0, stoppedBy: 'cap' });
});

test.each([null, { input_tokens: null }])(
  'with usage %j, a call costs its estimate',
  async (usage) => {
    const { request, run } = await judging(10, { usage });
    const { estimatedUsd } = await preview(request());
    const outcome = await run({ maxSpendUsd: estimatedUsd * 0.6 });
    expect(outcome).toMatchObject({ calls: 3, stoppedBy: 'cap' });
    expect(outcome.spentUsd).toBeCloseTo(estimatedUsd * 0.3, 12);
  },
);

test('a cancel ends a stalled call, and keeps what was answered', async () => {
  const { server, run, stored } = await judging(3, {}, { GRAINLINE_JUDGE_TIMEOUT_MS: '600000' });
  server.play('answer', 'stall', 'stall');
  const controller = new AbortController();
  const running = run({ signal: controller.signal });
  await expect.poll(() => server.requests, { timeout: 20_000 }).toHaveLength(3);
  expect(stored()).toHaveLength(1);
  controller.abort();
  expect(await running).toMatchObject({ answered: 1, stoppedBy: 'cancel', faults: [] });
  expect(await run({ signal: controller.signal })).toMatchObject({ calls: 0, stoppedBy: 'cancel' });
});

test('a store that cannot be written ends the run', async () => {
  const { root, run } = await judging(4);
  write(root, '.grainline/judgments', 'a file, where a folder belongs');
  expect(await run()).toMatchObject({
    calls: 1,
    answered: 0,
    stoppedBy: 'refusal',
    faults: [expect.stringContaining('Cannot write to')],
  });
});
