// One window is shared, and each test goes on from where the last one left it.
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { copyShop } from './shop';
import { oneWindow } from './window';
import type { Workbench } from './workbench';

const SLOW = { timeout: 120_000 };

const { scratch, shop } = copyShop();
const marts = (name: string) => path.join(shop, 'models/marts', name);
const openWindow = oneWindow(scratch);
let ui: Workbench;

beforeAll(async () => {
  const vsix = path.resolve('grainline.vsix');
  ui = await openWindow({ home: path.join(scratch, 'editor'), workspace: shop, vsix });
  await ui.status.getByText('8 of 8 models read').waitFor(SLOW);
});

test('the code action opens the rows beside the SQL', async () => {
  await ui.open('marts/daily_revenue.sql');
  await ui.goTo(7, 3);
  await ui.quickFix(/Show me/);
  const frame = await ui.view('witness');
  const result = frame.getByRole('table', { name: 'result' });
  await result.waitFor(SLOW);
  expect(await result.getByRole('img', { name: 'At fault' }).count()).toBe(1);
  expect(await frame.getByRole('status').innerText()).toMatch(/revenue is \d+ instead of \d+/);
  await ui.screenshot('witness');
});

test('it is saved as a unit test, once', async () => {
  const before = fs.readFileSync(marts('marts.yml'), 'utf8');
  const save = (await ui.view('witness')).getByRole('button', { name: 'Save as dbt unit test' });
  await save.click();
  await expect
    .poll(() => fs.readFileSync(marts('marts.yml'), 'utf8'))
    .toContain(`${before}\nunit_tests:\n  - name: daily_revenue_join_fanout\n`);
  await ui.page.locator('.tab', { hasText: 'marts.yml' }).waitFor();
  await ui.screenshot('witness-saved');
  await save.click();
  await ui.page.locator('.notifications-toasts').getByText('exists already').waitFor();
});

test('a review card unfolds into its witness', async () => {
  await ui.command('View: Close All Editors');
  await ui.command('Notifications: Clear All Notifications');
  await ui.command('Grainline: Review Findings');
  const frame = await ui.view('review');
  await frame.getByRole('button', { name: 'Show me' }).waitFor();
  await frame.locator('#card-title').click();
  await ui.press('m');
  await frame.locator('.witness tr.marked').first().waitFor(SLOW);
  await ui.screenshot('witness-review');
});

test('a change of grain shows the same rows before and after', async () => {
  const sql = fs.readFileSync(marts('daily_revenue.sql'), 'utf8');
  fs.writeFileSync(
    marts('daily_revenue.sql'),
    sql.replaceAll('orders.ordered_on', 'orders.ordered_on, orders.status'),
  );
  await ui.setTheme('Light Modern');
  await ui.command('Grainline: Show Contract Changes');
  await (await ui.view('changes')).getByRole('button', { name: 'Show me' }).click(SLOW);
  const frame = await ui.view('witness');
  const rowsOf = (name: string) => frame.getByRole('table', { name }).locator('tbody tr').count();
  await expect.poll(() => rowsOf('after'), SLOW).toBe(2);
  expect(await rowsOf('before')).toBe(1);
  expect(await frame.locator('html').evaluate((e) => e.scrollWidth - e.clientWidth)).toBe(0);
  await ui.screenshot('witness-change');
});
