import { emitKeypressEvents, type Key } from 'node:readline';
import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import type { QueueFilter } from '../../shared/src/review';
import { ReviewKeys } from '../../server/src/cli/judging/review-keys';
import { ReviewSession } from '../../server/src/cli/judging/review-session';
import { write } from '../cli/run';
import { BUGGY } from '../cli/shop';
import { ANSWERS, opened, projectOnDisk } from './project';

/** Returns a function that types as a terminal would, and gives the screen. */
function sitting(root: string, filter: QueueFilter = {}, edit: () => void = expect.unreachable) {
  const load = () => opened(root).queue;
  const keys = new ReviewKeys(new ReviewSession(load(), filter, load), edit);
  const input = new PassThrough();
  emitKeypressEvents(input);
  input.on('keypress', (_, key: Key) => keys.press(key));
  return (text: string, rows = 60) => {
    input.emit('data', Buffer.from(text));
    return keys.screen({ columns: 400, rows }).join('\n');
  };
}

const rulings = (root: string) =>
  opened(root)
    .queue.items()
    .map(({ ruling }) => ruling);

test('each key rules or skips, and the skipped come round again', () => {
  const root = projectOnDisk(ANSWERS);
  const type = sitting(root);
  expect(type('a')).toMatch(/key_membership: 1\/20 toward the gate · agreement 100% \(21–100%\)/);
  expect(type('sdua')).toContain('No finding rests on this family');
  expect(type('s')).toContain('see the 2 left');
  expect(rulings(root)).toEqual(['agree', undefined, 'disagree', 'unclear', 'agree', undefined]);
  expect(type('s')).toContain('1/2');
});

test('undo goes back to the card, with its note', () => {
  const root = projectOnDisk();
  const type = sitting(root);
  type('nsad quay!\x7f\rda');
  expect(opened(root).findings.verdicts.all()).toContainEqual(
    expect.objectContaining({ by: 'human', verdict: 'disagree', note: 'sad quay' }),
  );
  expect(type('zz')).toMatch(/1\/2[^]*Note: sad quay/);
  expect(rulings(root)).toEqual([undefined, undefined]);
  expect(type('z')).toContain('Nothing to undo');
});

test('a dismissed finding is restored', () => {
  const root = projectOnDisk();
  sitting(root)('d');
  const type = sitting(root, { show: 'dismissed' });
  expect(type('')).toContain('A person dismissed this finding');
  expect(type('r')).toContain('Restored');
  expect(rulings(root)).toEqual([undefined, undefined]);
});

test('pasted text, and a key pressed over the help, are no verdicts', () => {
  const root = projectOnDisk();
  const type = sitting(root);
  type('\x1b[200~add\x1b[201~?d');
  expect(type('n\x1b[200~one\rand two\x1b[201~\r')).toContain('Note: one and two');
  expect(rulings(root)).toEqual([undefined, undefined]);
});

test('a finding that is fixed in the editor leaves the queue', () => {
  const root = projectOnDisk();
  const fix = () => write(root, 'models/wide.sql', `select order_id from {{ ref('orders') }}`);
  expect(sitting(root, {}, fix)('o')).toMatch(/1\/1[^]*narrow\.sql[^]*That item is gone/);
});

test('a verdict that cannot be saved is said so, and the card stays', () => {
  const type = sitting(projectOnDisk(undefined, { '.grainline': '' }));
  expect(type('a')).toMatch(/1\/2[^]*Cannot write to/);
});

test('a long card scrolls between its heading and its keys', () => {
  const type = sitting(projectOnDisk(ANSWERS));
  expect(type('', 12).split('\n')).toHaveLength(12);
  expect(type('', 12)).toMatch(/more lines/);
  expect(type('j'.repeat(50), 12)).toMatch(/1\/6[^]*candidates[^]*quit/);
});

test("a project's text and a teammate's note send no escape code", () => {
  const code = '\x1b]0;title\x07\x9b2J';
  const root = projectOnDisk(undefined, { 'models/wide.sql': BUGGY.replace('returned', code) });
  const { queue } = opened(root);
  queue.record({ id: queue.items()[0]?.id ?? '', verdict: 'agree', note: code }, 'agent');
  const screen = sitting(root)('');
  expect(screen.match(/\uFFFD\]0;title\uFFFD\uFFFD2J/g)?.length).toBeGreaterThanOrEqual(2);
  expect(stripVTControlCharacters(screen).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});
