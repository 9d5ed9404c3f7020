import { describe, expect, test } from 'vitest';
import {
  cardSchema,
  passes,
  reviewProgressSchema,
  type QueueFilter,
} from '../../shared/src/review';
import { judgedIn } from '../../server/src/workspace/judged/judged';
import { agreementOf } from '../../server/src/workspace/review/agreement';
import { excerptOf } from '../../server/src/workspace/review/excerpt';
import type { ReviewQueue } from '../../server/src/workspace/review/queue';
import { write } from '../cli/run';
import { BUGGY, RULE } from '../cli/shop';
import { asksIn, judgmentOf } from '../support/judged';
import { projectWith, ROOT } from '../support/project';
import { ANSWERS, opened, projectOnDisk, TESTED } from './project';

const listed = (queue: ReviewQueue, filter: QueueFilter = {}) =>
  queue.items().filter((item) => passes(item, filter));
const first = (queue: ReviewQueue, filter: QueueFilter = {}) =>
  listed(queue, filter)[0] ?? expect.unreachable();
const keyProgress = (queue: ReviewQueue) =>
  reviewProgressSchema
    .parse(queue.progress())
    .families.find((it) => it.family === 'key_membership');
const dismissed = (root: string) =>
  opened(root)
    .found()
    .flatMap(({ node, suppressedBy }) => (suppressedBy ? [[node.name, suppressedBy.reason]] : []));

describe('the queue', () => {
  test('runs from the least certain, by reach, to the families that raise nothing', () => {
    const { queue } = opened(projectOnDisk(ANSWERS));
    expect(listed(queue).map((it) => [it.model, it.probability, it.rule, it.advisory])).toEqual([
      ['visits', 0.6, 'grain_unresolved', undefined],
      ['visits', 0.8, undefined, undefined],
      ['wide', undefined, RULE, undefined],
      ['narrow', undefined, RULE, undefined],
      ['visits', 0.97, undefined, undefined],
      ['visits', 0.4, undefined, true],
    ]);
    const filters = [{ family: 'key_membership' }, { rule: RULE }, { rule: RULE, model: 'wide' }];
    expect(filters.map((filter) => listed(queue, filter).length)).toEqual([3, 2, 1]);
  });

  test('leaves out stale judgments and silenced findings', () => {
    const root = projectOnDisk(ANSWERS);
    write(root, 'models/visits.sql', `select customer_id from {{ ref('events') }}`);
    write(root, 'models/wide.sql', `${BUGGY.trimEnd()} -- noqa: GRAINLINE_${RULE}\n`);
    expect(listed(opened(root).queue).map(({ model }) => model)).toEqual(['narrow']);
  });

  test('gives a card the SQL, the probabilities, the state and the reach', () => {
    const { queue } = opened(projectOnDisk(ANSWERS));
    const exact = cardSchema.parse(queue.card(first(queue, { rule: RULE }).id));
    expect(exact.excerpt.lines.at(-1)).toEqual({
      number: 5,
      before: 'where ',
      marked: "orders.status <> 'returned'",
      after: '',
    });
    expect(exact.reach.text).toBe('`wide` reaches 1 model and 1 column.');
    const { judgment } = cardSchema.parse(queue.card(first(queue).id));
    expect(judgment?.options).toMatchObject([
      { name: 'true', probability: 0.6, criterion: expect.stringContaining('needed') },
      { name: 'false', probability: 0.4 },
    ]);
    expect(judgment?.state).toContainEqual({ name: 'table', text: 'visits' });
    expect(judgment?.state[1]?.text.split('\n')).toContain('visit_id: events.event_name');
  });
});

describe('a verdict', () => {
  test('of a person dismisses that one finding, until it is undone', () => {
    const root = projectOnDisk();
    const { queue } = opened(root);
    const { id } = first(queue);
    queue.record({ id, verdict: 'disagree', note: ' meant ' }, 'human');
    expect(dismissed(root)).toEqual([['wide', 'meant']]);
    expect(first(opened(root).queue, { show: 'dismissed' }).id).toBe(id);
    expect([queue.undo(id), queue.undo(id)]).toEqual([true, false]);
    expect(dismissed(root)).toEqual([]);
  });

  test('of an agent dismisses nothing, closes nothing and opens no gate', () => {
    const root = projectOnDisk(ANSWERS);
    const { queue } = opened(root);
    for (const { id } of listed(queue)) queue.record({ id, verdict: 'disagree' }, 'agent');
    expect([dismissed(root), listed(queue).length]).toEqual([[], 6]);
    expect(keyProgress(queue)).toMatchObject({
      verdicts: 0,
      agreement: [{ agent: { disagree: 3 } }],
    });
  });

  test('of each of two people is withdrawn by one restore', () => {
    const root = projectOnDisk();
    const [one, other] = [opened(root).queue, opened(root).queue];
    const { id } = first(one);
    for (const queue of [one, other]) queue.record({ id, verdict: 'disagree' }, 'human');
    expect(opened(root).queue.restore(id)).toBe(true);
    expect(dismissed(root)).toEqual([]);
  });

  test('is refused on evidence that was not shown', () => {
    const { queue } = opened(projectOnDisk());
    const ruled = { id: first(queue).id, evidence: 'earlier', verdict: 'agree' } as const;
    expect(() => queue.record(ruled, 'human')).toThrow('has changed');
  });

  test('on a judged finding counts once, whatever the changes of mind', () => {
    const root = projectOnDisk(ANSWERS, { 'grainline.yml': 'gating: { min_adjudications: 2 }' });
    const { queue } = opened(root);
    const { id } = first(queue);
    for (const verdict of ['agree', 'disagree'] as const) queue.record({ id, verdict }, 'human');
    expect(dismissed(root)).toEqual([['visits', undefined]]);
    expect(keyProgress(queue)).toMatchObject({
      open: 2,
      verdicts: 1,
      earned: false,
      agreement: [{ answeredBy: 'test-model', human: { agree: 0, disagree: 1 } }],
    });
    expect(queue.progress().rules.map(({ rule }) => rule)).toEqual([RULE]);
    queue.record({ id: first(queue).id, verdict: 'agree' }, 'human');
    expect(keyProgress(queue)).toMatchObject({ verdicts: 2, earned: true });
  });

  test("on one model's answer says nothing of another's", () => {
    const root = projectOnDisk(ANSWERS);
    const before = opened(root);
    const { id } = first(before.queue);
    before.queue.record({ id, verdict: 'agree' }, 'human');
    const asked = asksIn(before, 'key_membership').flatMap(({ questions }) => questions);
    const question = asked.find(({ subject }) => subject === id) ?? expect.unreachable();
    judgedIn(before.analysis).record([{ ...judgmentOf(question, 0.3), answeredBy: 'next' }]);
    const { queue } = opened(root);
    expect(first(queue).id).toBe(id);
    queue.record({ id, verdict: 'disagree' }, 'human');
    expect(keyProgress(queue)).toMatchObject({
      verdicts: 1,
      agreement: [
        { answeredBy: 'next', human: { agree: 0, disagree: 1 } },
        { answeredBy: 'test-model', human: { agree: 1, disagree: 0 } },
      ],
    });
  });
});

test("labels are recorded once, and are counted apart from a person's verdict", () => {
  const root = projectOnDisk(ANSWERS, TESTED);
  const { queue } = opened(root);
  queue.record({ id: first(queue).id, verdict: 'agree' }, 'human');
  expect(queue.recordLabels()).toEqual({ added: 3, agree: 2, disagree: 1 });
  expect(opened(root).queue.recordLabels().added).toBe(0);
  expect(keyProgress(queue)).toMatchObject({
    verdicts: 1,
    agreement: [{ human: { agree: 1, disagree: 0 }, label: { agree: 2, disagree: 1 } }],
  });
});

test.each([
  [9, 1, 0.5958, 0.9821],
  [20, 0, 0.8389, 1],
  [0, 5, 0, 0.4345],
])("Wilson's interval for %i against %i", (agree, disagree, low, high) => {
  const times = <Ruling>(length: number, verdict: Ruling) =>
    Array.from({ length }, () => ({ verdict }));
  const verdicts = [
    times(agree, 'agree' as const),
    times(disagree, 'disagree' as const),
    times(3, 'unclear' as const),
  ];
  expect(agreementOf(verdicts.flat()).rate).toEqual({
    value: agree / (agree + disagree),
    low: expect.closeTo(low, 3),
    high: expect.closeTo(high, 3),
  });
});

test('an excerpt of a long place keeps its ends, and cuts long lines', () => {
  const text = `${'x'.repeat(5000)}select\r\n${'  a,\r\n'.repeat(40)}  b from t\r\n`;
  const { analysis } = projectWith({ 'models/long.sql': text });
  const place = { file: `${ROOT}/models/long.sql`, start: 5000, end: text.indexOf(' from') };
  const { lines } = excerptOf(place, 4, analysis);
  expect(lines.map(({ number }) => number)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 41, 42]);
  expect([lines[0], lines.at(-1)]).toEqual([
    { number: 1, before: `…${'x'.repeat(200)}`, marked: 'select', after: '' },
    { number: 42, before: '  ', marked: 'b', after: ' from t' },
  ]);
});
