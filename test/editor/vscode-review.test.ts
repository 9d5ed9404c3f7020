// One window is shared, and each test goes on from where the last one left it.
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { GLANCE_MS } from '../../client/src/webview/review/deck';
import { startJudgeServer, type JudgeServer, type WireQuestion } from '../judge/server';
import { copyShop } from './shop';
import { oneWindow } from './window';
import type { Workbench } from './workbench';

const STARTUP_MS = 120_000;
const ATTEMPT = { timeout: 5000 };
const KEY = 'a-key-for-the-loopback-server';

const { scratch, shop } = copyShop();
const openWindow = oneWindow(scratch);
let ui: Workbench;
let server: JudgeServer;
/** The workspace's own settings name this one, and nothing may reach it. */
let decoy: JudgeServer;

const view = () => ui.view('review');
const shown = (selector: string) =>
  expect.poll(async () => (await view()).locator(selector).innerText());
const toast = (text: string | RegExp) => ui.page.locator('.notifications-toasts').getByText(text);
const input = () => ui.page.locator('.quick-input-box input');
const dialog = () => ui.page.locator('.monaco-dialog-box');

function stored(): string[] {
  const folder = path.join(shop, '.grainline/verdicts');
  const files = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return files.flatMap((name) =>
    fs.readFileSync(path.join(folder, name), 'utf8').trim().split('\n'),
  );
}

/** Looks at the card for long enough, presses a key, and returns the card's id. */
async function rule(key: string): Promise<string | null> {
  const frame = await view();
  const id = await frame.locator('.card').getAttribute('data-id');
  await frame.evaluate(() => new Promise(requestAnimationFrame));
  await ui.page.waitForTimeout(GLANCE_MS + 50);
  await ui.press(key);
  await frame.locator(`.card[data-id="${id}"]`).waitFor({ state: 'detached' });
  return id;
}

/** Varied, and the same on every run. */
function answer({ instructions, criteria }: WireQuestion, state: unknown) {
  const seed = instructions.length + JSON.stringify(state).length;
  const options = Object.keys(criteria);
  return [options[seed % Math.min(options.length, 3)] ?? '', 0.55 + (seed % 40) / 100] as const;
}

/** Tries again if the list closes, as it does when the tab takes the focus back late. */
async function startJudging(): Promise<void> {
  const attempt = async () => {
    await ui.command('Grainline: Judge…');
    // Were the setting not applied, the real service would be next.
    const title = ui.page.locator('.quick-input-title', { hasText: `at ${server.url},` });
    await title.waitFor(ATTEMPT);
    await ui.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click(ATTEMPT);
  };
  await vi.waitFor(attempt, STARTUP_MS);
  await dialog().getByText(`questions to ${server.url}?`).waitFor();
}

beforeAll(async () => {
  [server, decoy] = await Promise.all([startJudgeServer({ key: KEY, answer }), startJudgeServer()]);
  fs.mkdirSync(path.join(shop, '.vscode'));
  const address = (of: JudgeServer) => ({ 'grainline.judge.baseUrl': of.url });
  fs.writeFileSync(path.join(shop, '.vscode/settings.json'), JSON.stringify(address(decoy)));
  ui = await openWindow({
    ...{ home: path.join(scratch, 'editor'), workspace: shop },
    vsix: path.resolve('grainline.vsix'),
    settings: { ...address(server), 'window.dialogStyle': 'custom' },
  });
  await ui.status.getByText('8 of 8 models read').waitFor({ timeout: STARTUP_MS });
});

afterAll(() => Promise.all([server.close(), decoy.close()]));

test('with no key and no click, a finding is dismissed with a note, and restored', async () => {
  await ui.command('Grainline: Review Findings');
  const frame = await view();
  await frame.locator('.card mark').first().waitFor();
  await ui.screenshot('review-exact');
  await ui.press('n');
  await ui.page.keyboard.type('as designed\n');
  const id = await rule('d');
  await expect.poll(stored).toEqual([expect.stringContaining('as designed')]);
  await frame.getByLabel('Show', { exact: true }).selectOption('dismissed');
  await shown(`.card[data-id="${id}"] .standing`).toMatch(/Dismissed for the team.*as designed/);
  await ui.screenshot('review-dismissed');
  await ui.press('w');
  await expect.poll(stored).toHaveLength(2);
  await frame.getByLabel('Show', { exact: true }).selectOption('open');
  await frame.locator(`.card[data-id="${id}"]`).waitFor();
});

test("judging asks first, names the user's own server, and can show what it would send", async () => {
  await ui.command('Grainline: Set Judging Key');
  await ui.page.locator('.quick-input-box input[type="password"]').waitFor();
  await input().fill(KEY);
  await ui.press('Enter');
  await toast('The key is stored').waitFor();
  await startJudging();
  expect(await dialog().innerText()).toMatch(/secret storage[^]*\$1\.00/);
  await ui.screenshot('judge-consent');
  await dialog().getByRole('button', { name: 'Show What Would Be Sent' }).click();
  await expect.poll(() => ui.textOf(ui.source)).toContain(`${server.url}/v1/systemone`);
  await ui.command('View: Close Editor');
  expect(server.requests).toEqual([]);
});

test('a run can be cancelled, and the next asks only what is left', async () => {
  server.play('answer', 'answer', 'stall');
  await startJudging();
  await dialog().getByRole('button', { name: 'Send', exact: true }).click();
  await toast(/\d+ of \d+ questions/).waitFor();
  await ui.screenshot('judge-progress');
  const progress = ui.page.getByRole('dialog', { name: 'Judging at' });
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await toast(/cancelled/i).waitFor();
  await ui.command('Notifications: Clear All Notifications');
  await startJudging();
  await dialog().getByRole('button', { name: 'Send', exact: true }).click();
  const review = ui.page.locator('.notifications-toasts').getByRole('button', { name: 'Review' });
  await review.waitFor({ timeout: STARTUP_MS });
  await ui.screenshot('judge-done');
  await review.click();
  await shown('aside').toContain('0 of 20');
  expect([server.violations, decoy.requests]).toEqual([[], []]);
});

test('twenty keys give twenty verdicts, each on the card that was shown', async () => {
  const ids = [];
  for (let count = 0; count < 20; count++) ids.push(await rule('aaadu'.charAt(count % 5)));
  await expect
    .poll(() => stored().slice(2))
    .toEqual(ids.map((id) => expect.stringContaining(`${id}`) as unknown));
  await shown('aside').toMatch(/People agree \d+% \(\d+–\d+%\)/);
  await ui.press('z');
  await (await view()).locator(`.card[data-id="${ids.at(-1)}"]`).waitFor();
});

test.for([
  ['Light Modern', 'vscode-light'],
  ['Dark High Contrast', 'vscode-high-contrast'],
  ['Light High Contrast', 'vscode-high-contrast-light'],
  ['Dark Modern', 'vscode-dark'],
] as const)('the tab follows the theme %s, and fits its width', async ([theme, kind]) => {
  await ui.setTheme(theme);
  const frame = await view();
  await frame.locator(`body[data-vscode-theme-kind="${kind}"]`).waitFor();
  expect(await frame.locator('.stage').evaluate((e) => e.scrollWidth - e.clientWidth)).toBe(0);
  await ui.screenshot(`review-${kind}`);
});

test('the code opens beside the card, with its judged facts in the Model view', async () => {
  const frame = await view();
  await frame.getByLabel('Family').selectOption('predicate_intent');
  await ui.page.locator('.activitybar a[aria-label^="Grainline"]').click();
  await frame.locator('.card figcaption .link').first().click();
  await ui.lens.first().waitFor();
  await rule('a');
  expect(await ui.page.locator('.tab.dirty').count()).toBe(0);
  await ui.source.click();
  await (await ui.view('model')).locator('.judged').first().waitFor();
  await ui.screenshot('review-beside');
});

test('the tab and its progress survive a reload', async () => {
  await Promise.all([ui.page.waitForEvent('load'), ui.command('Developer: Reload Window')]);
  await shown('aside').toContain('People agree');
  await ui.command('Grainline: Focus on Findings View');
  await (await ui.view('findings')).getByRole('button', { name: 'Review one at a time' }).waitFor();
});
