// One window is shared, so the tests run in order and each leaves the files as it found them.
import fs from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { copyShop } from './shop';
import { oneWindow } from './window';
import type { Workbench } from './workbench';

const FILTER_RULE = 'where_on_outer_joined_nullable';
const FILTER_LINE = 10;
const FILTER = "where orders.status <> 'returned'";
const STARTUP_MS = 120_000;

const { scratch, shop } = copyShop();
const openWindow = oneWindow(scratch, async () => {
  // An open menu or an unsaved edit would fail the next test too.
  await ui.press('Escape');
  await revert();
});
let ui: Workbench;

const shows = (locator: Locator) =>
  expect.poll(async () => (await locator.allInnerTexts()).join('\n').replaceAll('\u00a0', ' '));
const countOf = (locator: Locator) => expect.poll(() => locator.count());
const allRead = () => ui.status.getByText('8 of 8 models read').waitFor({ timeout: STARTUP_MS });
const card = async (rule: string) => (await ui.view('findings')).locator(`[data-rule="${rule}"]`);
const revert = () => ui.command('File: Revert File');

beforeAll(async () => {
  fs.mkdirSync(path.join(shop, '.vscode'));
  fs.writeFileSync(path.join(shop, '.vscode/settings.json'), '{}');
  const home = path.join(scratch, 'editor');
  ui = await openWindow({ home, workspace: shop, vsix: path.resolve('grainline.vsix') });
  await ui.status.waitFor({ timeout: STARTUP_MS });
});

test('the status bar says how many models were read', allRead);

test('a squiggle says what goes wrong', async () => {
  await ui.open('marts/customers.sql');
  await countOf(ui.squiggles('error')).toBe(1);
  await shows(await ui.hover('orders.status')).toContain(FILTER_RULE);
});

test('the squiggle follows typing, unsaved', async () => {
  await ui.replaceLine(FILTER_LINE, FILTER.replace('where', 'and'));
  await countOf(ui.squiggles('error')).toBe(0);
  await ui.replaceLine(FILTER_LINE, FILTER);
  await countOf(ui.squiggles('error')).toBe(1);
  await revert();
});

test('a half-typed file is named in the status bar, and a click lists it', async () => {
  await ui.replaceLine(5, '    count(( as order_count,');
  await shows(ui.status).toMatch(/cannot read this file at line \d+/);
  await ui.status.click();
  await shows(ui.page.locator('.quick-input-list')).toContain('models/marts/customers.sql:');
  await ui.screenshot('gaps');
  await ui.pick('customers.sql');
  await revert();
  await allRead();
});

test("hovers give a column's provenance and a ref's grain", async () => {
  await shows(await ui.hover('lifetime_value')).toMatch(/aggregated[^]*amount_paid/i);
  await ui.screenshot('hover-column');
  await shows(await ui.hover('stg_customers')).toMatch(/one row per\s+customer_id/i);
  await ui.screenshot('hover-ref');
});

test('the sidebar lists findings, filters them and jumps to one', async () => {
  await ui.page.locator('.activitybar a[aria-label^="Grainline"]').click();
  const findings = await ui.view('findings');
  await shows((await card(FILTER_RULE)).locator('mark')).toBe("orders.status <> 'returned'");
  await findings.getByRole('textbox').fill('top_payers');
  await countOf(await card(FILTER_RULE)).toBe(0);
  await (await card('null_group_after_outer_join')).locator('.message').click();
  await shows(ui.page.locator('.tab.active')).toContain('top_payers.sql');
  await shows(ui.page.locator('.statusbar')).toContain('Ln 9, Col 14');
  await findings.getByRole('textbox').fill('');
});

test('the noqa quick fix moves a finding to the suppressed list', async () => {
  await ui.open('marts/customers.sql');
  await ui.goTo(FILTER_LINE, 10);
  await ui.quickFix(/silence|noqa/i, 'quick-fix');
  await expect
    .poll(() => ui.textOf(ui.source))
    .toContain(`-- noqa: GRAINLINE_${FILTER_RULE.toUpperCase()}`);
  await countOf(ui.squiggles('error')).toBe(0);
  const suppressed = (await ui.view('findings')).getByRole('button', { name: 'Suppressed' });
  await suppressed.click();
  await shows(await card(FILTER_RULE)).toContain('Silenced by a noqa comment');
  await ui.screenshot('suppressed');
  await suppressed.click();
  await ui.source.click();
  await revert();
  await countOf(ui.squiggles('error')).toBe(1);
});

test('Jinja and noqa directives are highlighted inside SQL', async () => {
  await ui.open('marts/order_payments.sql');
  await ui.replaceLine(2, "    '{{ quoted }}' as plain, -- remark -- noqa: RF01");
  // The editor gives each run of one colour an element of its own.
  const runs = () => ui.source.locator('.view-line > span > span').allInnerTexts();
  await expect
    .poll(async () => (await runs()).map((run) => run.trim()))
    .toEqual(expect.arrayContaining(['quoted', 'noqa', 'RF01']));
  await ui.screenshot('highlighting');
  await revert();
});

test('a change of grain is reported on save, with its consumer, and goes when undone', async () => {
  await ui.open('marts/order_payments.sql');
  await ui.replaceLine(8, 'group by order_id, method');
  await ui.press('ControlOrMeta+s');
  await shows(await card('contract_changed')).toMatch(/order_id[^]*\borders\b/);
  await ui.screenshot('contract-changed');
  await ui.replaceLine(8, 'group by order_id');
  await ui.press('ControlOrMeta+s');
  await countOf(await card('contract_changed')).toBe(0);
});

test('rendered SQL opens beside the model and follows edits', async () => {
  await ui.command('Grainline: Show Rendered SQL');
  await expect.poll(() => ui.textOf(ui.beside)).toContain('paid_by_voucher');
  await ui.replaceLine(6, '    sum(amount) * {{ 6 * 7 }} as amount_paid');
  await expect.poll(() => ui.textOf(ui.beside)).toContain('* 42');
  await ui.screenshot('rendered');
  await revert();
});

test('a change of settings reaches the server', async () => {
  const settings = path.join(shop, '.vscode/settings.json');
  fs.writeFileSync(settings, JSON.stringify({ 'grainline.vars': { payment_methods: ['cash'] } }));
  await expect.poll(() => ui.textOf(ui.beside)).toContain('paid_by_cash');
  fs.writeFileSync(settings, '{}');
  await expect.poll(() => ui.textOf(ui.beside)).toContain('paid_by_voucher');
  await ui.command('View: Close Editors in Other Groups');
});

test('a code lens leads to the contract, and to lineage that can be followed', async () => {
  await ui.open('marts/orders.sql');
  await ui.lens.filter({ hasText: /per.order_id/ }).click();
  const model = await ui.view('model');
  await shows(model.locator('h2')).toBe('orders');
  await shows(model.locator('.grain')).toContain('One row per order_id');
  await model.getByRole('button', { name: /^amount_paid/ }).click();
  await model.getByRole('link', { name: /^customers\.lifetime_value, downstream/ }).waitFor();
  await ui.screenshot('lineage');
  await model.getByRole('link', { name: /^stg_payments\.amount, upstream/ }).click();
  await shows(ui.page.locator('.tab.active')).toContain('stg_payments.sql');
  await model.getByRole('link', { name: /^stg_payments\.amount, this column/ }).waitFor();
});

test('a dismissal can be undone', async () => {
  await ui.open('marts/customers.sql');
  await (await card(FILTER_RULE)).getByRole('button', { name: 'Disagree' }).click();
  await countOf(ui.squiggles('error')).toBe(0);
  await ui.screenshot('dismissed');
  await (await ui.view('findings')).getByRole('button', { name: 'Undo' }).click();
  await countOf(ui.squiggles('error')).toBe(1);
});

test('a verdict survives a restart of the server and of the window', async () => {
  const given = async () => (await card(FILTER_RULE)).locator('[aria-pressed="true"]');
  await (await card(FILTER_RULE)).getByRole('button', { name: 'Agree', exact: true }).click();
  await shows(await given()).toContain('Agree');
  expect(fs.readdirSync(path.join(shop, '.grainline/verdicts'))).toHaveLength(1);

  // A restart can be over between two polls, so the page itself watches for it.
  await Promise.all([
    ui.page.waitForFunction(() => document.body.textContent.includes('Grainline: starting')),
    ui.command('Grainline: Restart Server'),
  ]);
  await allRead();
  await shows(await given()).toContain('Agree');

  await Promise.all([ui.page.waitForEvent('load'), ui.command('Developer: Reload Window')]);
  await allRead();
  await ui.command('Grainline: Focus on Findings View');
  await shows(await given()).toContain('Agree');
});

test.for([
  ['Light Modern', 'vscode-light'],
  ['Dark High Contrast', 'vscode-high-contrast'],
  ['Light High Contrast', 'vscode-high-contrast-light'],
  ['Dark Modern', 'vscode-dark'],
] as const)('the sidebar follows the theme %s, and fits its width', async ([theme, kind]) => {
  await ui.setTheme(theme);
  for (const state of ['findings', 'model'] as const) {
    const view = await ui.view(state);
    await view.locator(`body[data-vscode-theme-kind="${kind}"]`).waitFor();
    const overflow = await view.locator('html').evaluate((e) => e.scrollWidth - e.clientWidth);
    expect(overflow).toBe(0);
  }
  await ui.hover('orders.status');
  await ui.screenshot(kind);
});
