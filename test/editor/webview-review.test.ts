// The review tab's page in plain Chromium, with the test in the extension's place.
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { GLANCE_MS } from '../../client/src/webview/review/deck';
import type { FamilyProgress, QueueItem } from '../../shared/src/review';
import type { ToWebview } from '../../shared/src/webview';
import { cardOf, item, PROJECT } from '../client/cards';
import { MARKUP, withPage, type OpenPage } from './page';

let opened: OpenPage;
let page: Page;
withPage({ width: 900, height: 700 }, (each) => ({ page } = opened = each));

const post = (message: ToWebview) => page.evaluate((data) => postMessage(data), message);
const rulings = () => opened.sent.flatMap((each) => (each.type === 'rule' ? each.params : []));
const given = () => expect.poll(() => rulings().map(({ id, verdict }) => `${id} ${verdict}`));
const text = (selector = 'main') => expect.poll(() => page.locator(selector).innerText());

function show(items: QueueItem[], families: FamilyProgress[] = [], words?: string) {
  opened.onMessage = (message) => {
    if (message.type !== 'needCards') return undefined;
    const asked = items.filter(({ id }) => message.params.ids.includes(id));
    return post({ ...message, type: 'cards', cards: asked.map((it) => cardOf(it, words)) });
  };
  const counts = { models: 2, read: 2, partial: 0, unread: 0, pending: 0, gaps: [] };
  const status = { name: 'p', root: PROJECT, dialect: 'duckdb', dialectStated: true, ...counts };
  const progress = { items: 0, open: 0, dismissed: 0, families, rules: [] };
  return post({ type: 'review', project: PROJECT, projects: [status], items, progress });
}

async function look(id: number | string): Promise<void> {
  await page.locator(`.card[data-id="${id}"]`).waitFor();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.waitForTimeout(GLANCE_MS + 20);
}

async function press(id: number | string, key: string): Promise<void> {
  await look(id);
  await page.keyboard.press(key);
}

test('keys rule, skip and undo, and each step is read out with the next card', async () => {
  await show([0, 1, 2, 3].map((id) => item(id)));
  await press(0, 'a');
  await press(1, 's');
  await press(2, 'D');
  await expect
    .poll(() => page.getByRole('status').textContent())
    .toMatch(/^Dismissed join_fanout in m2 for the team.*m3: Fault 3/);
  await press(3, 'Control+a');
  await press(3, 'z');
  await press(2, 'u');
  await given().toEqual(['0 agree', '2 disagree', '2 disagree', '2 unclear']);
  expect(rulings()[2]?.undo).toBe(true);
  await press(3, 'a');
  await text().toContain('1 skipped');
});

test('a held key and a double click each give one verdict', async () => {
  await show([0, 1, 2].map((id) => item(id)));
  await look(0);
  await page.keyboard.down('a');
  await look(1);
  await page.keyboard.down('a');
  await page.keyboard.up('a');
  await page.getByRole('button', { name: 'Unclear' }).dblclick({ delay: 2 * GLANCE_MS });
  await look(2);
  await given().toEqual(['0 agree', '1 unclear']);
});

test("a note's letters are no verdicts, and it goes with its own card alone", async () => {
  await show([item(0), item(1)]);
  await press(0, 'n');
  await page.keyboard.type('a duds\n');
  await press(0, 'd');
  await press(1, 'a');
  await expect.poll(() => rulings().map(({ note }) => note)).toEqual(['a duds', undefined]);
});

test('filters reach all of 5,000 items, and keys work while one has the focus', async () => {
  await show(Array.from({ length: 5000 }, (_, id) => item(id)));
  await text('.tally').toBe('5,000 left');
  await page.getByLabel('Model').focus();
  await page.getByLabel('Model').selectOption('m4999');
  await press(4999, 'a');
  await given().toEqual(['4999 agree']);
  await text().toContain('Nothing is left under these filters');
  const asked = opened.sent.flatMap((each) => (each.type === 'needCards' ? each.params.ids : []));
  expect(asked.length).toBeLessThan(20);
});

test('progress gives each gate, agreement with its interval, and what no finding rests on', async () => {
  const none = { agree: 0, disagree: 0, unclear: 0 };
  const human = { ...none, agree: 9, disagree: 1, rate: { value: 0.9, low: 0.6, high: 0.98 } };
  const family = (name: string, rules: string[]): FamilyProgress => ({
    ...{ family: name, summary: '', rules, items: 1, open: 1, verdicts: 10, needed: 20 },
    ...{ earned: false, agreement: [{ answeredBy: 'jev', human, label: none, agent: none }] },
  });
  const items = [item(0), item(1, { family: 'idle' })];
  await show(items, [family('drift', ['a_rule']), family('idle', [])]);
  await text('aside').toMatch(
    /drift[^]*10 of 20[^]*90% \(60–98%\) of 10[^]*no finding rests[^]*idle/i,
  );
  expect(await page.locator('aside').getByRole('progressbar').count()).toBe(1);
  await page.getByRole('button', { name: 'Only idle' }).click();
  await look(1);
});

test("markup in a user's words stays text, and a narrow tab does not scroll sideways", async () => {
  await page.setViewportSize({ width: 320, height: 700 });
  const words = MARKUP + 'x'.repeat(200);
  await show([item(0, { model: words, rule: words, family: words })], [], words);
  await text('#card-title').toBe(words);
  expect(await page.locator('img, b').count()).toBe(0);
  for (const box of ['html', '.stage'])
    expect(await page.locator(box).evaluate((e) => e.scrollWidth - e.clientWidth)).toBe(0);
});

test('a failing row is shown as text, and a number picks its explanation', async () => {
  const failing = item(0, { kind: 'row', rule: undefined, family: 'row_explanation' });
  const row = {
    ...{ test: 'not_null_orders_amount', total: 12, copies: 1, readAt: '2027-01-14T09:00:00Z' },
    cells: [
      { name: 'amount', value: null, tested: true },
      { name: 'note', value: MARKUP, tested: false },
    ],
    explanations: [
      { name: 'normal', criterion: 'It is normal for its kind.' },
      { name: 'wrong', criterion: 'It is a fault.' },
    ],
  };
  const shown = show([failing]);
  opened.onMessage = (message) =>
    message.type === 'needCards'
      ? post({
          ...message,
          type: 'cards',
          cards: [{ ...cardOf(failing), judgment: undefined, row }],
        })
      : undefined;
  await shown;
  await look(0);
  await text('.card').toContain(MARKUP);
  await page.screenshot({ path: '.cache/review-row.png' });
  await page.keyboard.press('2');
  await given().toEqual(['0 explained:wrong']);
});
