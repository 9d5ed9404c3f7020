// One window is shared, and each test goes on from where the last one left it.
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { commitAll } from '../lsp/repository';
import { copyShop } from './shop';
import { oneWindow } from './window';
import type { Workbench } from './workbench';

const STARTUP_MS = 120_000;

const { scratch, shop } = copyShop();
const openWindow = oneWindow(scratch);
let ui: Workbench;

const view = () => ui.view('changes');
const shown = () => expect.poll(async () => (await view()).locator('main').innerText());
const badge = () =>
  expect.poll(() =>
    ui.page.locator('.activitybar a[aria-label^="Grainline"]').getAttribute('aria-label'),
  );

async function compareWith(text: string, row = text): Promise<void> {
  await ui.command('Grainline: Compare with Branch');
  await ui.page.locator('.quick-input-box input[placeholder^="Pick a ref"]').fill(text);
  await ui.screenshot('changes-refs');
  await ui.pick(row);
}

beforeAll(async () => {
  commitAll({ root: shop });
  const home = path.join(scratch, 'editor');
  ui = await openWindow({ home, workspace: shop, vsix: path.resolve('grainline.vsix') });
  await ui.status.getByText('8 of 8 models read').waitFor({ timeout: STARTUP_MS });
});

test('a saved change shows in the status bar, which leads to its before and after', async () => {
  await ui.open('marts/order_payments.sql');
  await ui.replaceLine(8, 'group by order_id, method');
  await ui.press('ControlOrMeta+s');
  await ui.page.locator('.statusbar-item', { hasText: 'contract change' }).click();
  const change = (await view()).locator(
    '[data-cause="order_payments"] [data-kind="grain_changed"]',
  );
  await expect.poll(() => change.first().innerText()).toMatch(/major[^]*Before[^]*After[^]*orders/);
  await badge().toContain('contract change');
  await ui.screenshot('changes');
});

test('the text diff is against the snapshot', async () => {
  await (await view()).getByRole('button', { name: /text diff of .*order_payments/ }).click();
  const original = ui.page.locator('.monaco-diff-editor .editor.original');
  await expect.poll(() => ui.textOf(original)).toMatch(/group by order_id$/m);
  await ui.screenshot('changes-diff');
  await ui.command('View: Close Editor');
});

test('accepting empties the view and takes down the badge', async () => {
  await ui.command('Grainline: Accept Present State as Snapshot');
  await shown().toContain('No contract changed');
  await badge().not.toContain('contract change');
  await ui.screenshot('changes-empty');
});

test('a ref that does not exist is named', async () => {
  await compareWith('nowhere', 'Use what I typed');
  await ui.page.locator('.notifications-toasts').getByText('no ref "nowhere"').waitFor();
  await ui.command('Notifications: Clear All Notifications');
});

test('a branch can be compared with, and still is after a reload', async () => {
  fs.rmSync(path.join(shop, 'models/marts/top_payers.sql'));
  await compareWith('main');
  await shown().toMatch(/Compared with main[^]*order_payments/);
  await Promise.all([ui.page.waitForEvent('load'), ui.command('Developer: Reload Window')]);
  await shown().toMatch(/Compared with main[^]*top_payers/);
  for (const pane of ['Findings', 'Model'])
    await ui.page.locator(`.sidebar .pane-header[aria-label^="${pane}"]`).click();
});

test.for([
  ['Light Modern', 'vscode-light'],
  ['Dark High Contrast', 'vscode-high-contrast'],
  ['Dark Modern', 'vscode-dark'],
] as const)('the view follows the theme %s, and fits its width', async ([theme, kind]) => {
  await ui.setTheme(theme);
  const frame = await view();
  await frame.locator(`body[data-vscode-theme-kind="${kind}"]`).waitFor();
  expect(await frame.locator('html').evaluate((e) => e.scrollWidth - e.clientWidth)).toBe(0);
  await ui.screenshot(`changes-${kind}`);
});
