import fs from 'node:fs';
import { expect, test } from 'vitest';
import type { Card, QueueItem, ReviewProgress } from '../../shared/src/review';
import { grainline, json, refused, write } from '../cli/run';
import { RULE } from '../cli/shop';
import { ANSWERS, opened, projectOnDisk, TESTED } from './project';

test('with no terminal it lists the queue, waits for nothing and stores nothing', async () => {
  const root = projectOnDisk();
  const { code, out, err } = await grainline(root, 'review');
  expect([code, fs.existsSync(`${root}/.grainline`)]).toEqual([0, false]);
  expect(out).toMatch(/models\/wide\.sql:5:7[^]*2 items\./);
  expect(err).toContain('need a terminal');
});

test("a script's verdict is an agent's", async () => {
  const root = projectOnDisk();
  const { items } = await json<{ items: QueueItem[] }>(root, 'review --list --model wide');
  expect(items).toMatchObject([{ rule: RULE, range: { start: { line: 5, column: 7 } } }]);
  const card = await json<Card>(root, `review --item ${items[0]?.id} --agent disagree --note why`);
  expect(card.verdict).toMatchObject({ by: 'agent', verdict: 'disagree', note: 'why' });
  expect(await json<ReviewProgress>(root, 'review --status')).toMatchObject({
    open: 2,
    dismissed: 0,
    rules: [{ human: { disagree: 0 }, agent: { disagree: 1 } }],
  });
});

test('dismissed findings are listed, and damage to the store is named', async () => {
  const root = projectOnDisk();
  const { queue } = opened(root);
  queue.record({ id: queue.items()[0]?.id ?? '', verdict: 'disagree', note: 'meant' }, 'human');
  write(root, '.grainline/verdicts/torn.jsonl', '\n{"v":1,');
  const { out, err } = await grainline(root, 'review --list --show dismissed');
  expect(out).toMatch(/wide\.sql[^]*\[dismissed\] meant[^]*1 item\./);
  expect(err).toContain('.grainline/verdicts/torn.jsonl:2:1: This line is not a whole JSON');
});

test('labels show in the status, and open no gate', async () => {
  const root = projectOnDisk(ANSWERS, TESTED);
  expect((await grainline(root, 'review --from-labels')).out).toContain('3 labels, 3 of them new');
  expect((await grainline(root, 'review --status')).out).toMatch(
    /0\/20 toward the gate.*\n.*labels agree 67% \(21–94%\) of 3[^]*No finding rests on.*\n +predicate_intent/,
  );
});

test.each([
  ['--item abc --restore', 'needs a terminal'],
  ['--agent agree', 'needs --item'],
  ['--item abc', 'nothing has the id "abc"'],
  ['--family keys', 'is not one of key_membership'],
  ['--rule fanout', 'no rule "fanout"'],
  ['--model wid', 'no model "wid"'],
])('%s is refused', (flags, message) =>
  refused(grainline(projectOnDisk(), `review ${flags}`), message),
);
