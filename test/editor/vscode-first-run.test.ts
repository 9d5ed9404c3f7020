// An empty folder grows into a project. Each test goes on from where the last one left the window.
import fs from 'node:fs';
import path from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, test, vi } from 'vitest';
import { write } from '../lsp/editor';
import { copyShop } from './shop';
import { oneWindow } from './window';
import { Workbench } from './workbench';

const SLOW = { timeout: 120_000 };

const { scratch, shop } = copyShop();
const folder = path.join(scratch, 'folder');
const { contributes } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const openWindow = oneWindow(scratch);
let ui: Workbench;

const shows = (locator: Locator) =>
  expect.poll(async () => (await locator.allInnerTexts()).join('\n').replaceAll('\u00a0', ' '));
const findings = async () => (await ui.view('findings')).locator('main');
const step = (id: string) => ui.page.locator(`.getting-started-step[data-step-id$="#start#${id}"]`);
const isTicked = (id: string) => expect.poll(() => step(id).locator('.complete').count());

beforeAll(async () => {
  fs.mkdirSync(folder);
  ui = await openWindow({
    home: path.join(scratch, 'editor'),
    workspace: folder,
    vsix: path.resolve('grainline.vsix'),
    // As the dbt extensions set things up.
    neighbour: { languages: [{ id: 'jinja-sql' }, { id: 'jinja-yaml' }] },
    settings: { 'files.associations': { '*.sql': 'jinja-sql', '*.yml': 'jinja-yaml' } },
  });
  await ui.page.locator('.activitybar a[aria-label^="Grainline"]').click(SLOW);
});

test('with no project, the sidebar says so once, and leads to the walkthrough', async () => {
  await shows(await findings()).toContain('No dbt project here');
  await shows(ui.status).toContain('no dbt project');
  await shows(ui.page.locator('.sidebar')).not.toMatch(/changes|model/i);
  await (await findings()).getByRole('button', { name: 'Take the tour' }).click();
  await step('project').waitFor();
  await isTicked('project').toBe(0);
  await ui.screenshot('no-project');
});

test('each step of the walkthrough shows its picture', async () => {
  const steps: { id: string; media: { altText: string } }[] = contributes.walkthroughs[0].steps;
  for (const { id, media } of steps.toReversed()) {
    await step(id).locator('.step-title').click();
    const picture = ui.page.getByAltText(media.altText);
    await expect
      .poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBeGreaterThan(0);
  }
});

test('the example opens in a window of its own, with its three bugs', async () => {
  const opening = ui.page.context().waitForEvent('page');
  await step('project').getByText('Try the Example').click();
  const other = new Workbench(await opening);
  await other.status.getByText('8 of 8 models read').click(SLOW);
  const cards = (await other.view('findings')).locator('[data-rule]');
  await expect.poll(() => cards.count()).toBe(3);
  await other.page.close();
  await ui.page.bringToFront();
});

test('a project that cannot be read gives the cause, and a clean one says that it is', async () => {
  write(path.join(folder, 'dbt_project.yml'), 'name: [p\n');
  await shows(await findings()).toMatch(/folder cannot be read[^]*cause in dbt_project\.yml/);
  await ui.screenshot('unreadable-project');
  write(path.join(folder, 'dbt_project.yml'), 'name: p\n');
  await shows(await findings()).toContain('This project has no SQL models');
  write(path.join(folder, 'models/one.sql'), 'select 1 as id\n');
  await shows(await findings()).toContain('The model is new');
  await ui.command('Grainline: Accept Present State as Snapshot');
  await shows(await findings()).toMatch(/^No findings$[^]*1 of 1 model read/m);
  await ui.screenshot('no-findings');
});

test('a step is ticked off once its page has been seen', async () => {
  await isTicked('project').toBe(1);
  await isTicked('findings').toBe(1);
  await isTicked('changes').toBe(0);
  await step('changes').locator('.step-title').click();
  await step('changes').getByText('Show Contract Changes').click();
  await isTicked('changes').toBe(1);
  await ui.screenshot('walkthrough');
});

test('as jinja-sql, a model has its lens, hover and squiggle, unsaved', async () => {
  fs.rmSync(path.join(folder, 'models'), { recursive: true });
  fs.cpSync(shop, folder, { recursive: true });
  await ui.status.getByText('8 of 8 models read').waitFor(SLOW);
  await ui.open('marts/order_payments.sql');
  await shows(ui.page.locator('.statusbar')).toContain('jinja-sql');
  await ui.replaceLine(8, 'where method = method group by order_id');
  await ui.squiggles('error').first().waitFor();
  await shows(await ui.hover('method = method')).toContain('self_comparison');
});

test("a rule's link opens its page, rendered", async () => {
  await ui.source.locator('.monaco-hover a.code-link').click();
  const isPage = (heading: Locator) => heading.count().catch(() => 0);
  await vi.waitUntil(async () => {
    const headings = ui.page.frames().map((each) => each.locator('h1#self_comparison'));
    return (await Promise.all(headings.map(isPage))).includes(1);
  }, SLOW);
  await ui.command('View: Close Editor');
  await ui.command('File: Revert File');
});

test('as jinja-yaml, a properties file has hovers, unsaved', async () => {
  await ui.openOther('marts/marts.yml');
  await shows(ui.page.locator('.statusbar')).toContain('jinja-yaml');
  await ui.replaceLine(10, '      - name: amount_due');
  await shows(await ui.hover('amount_due')).toMatch(/computed/);
  await ui.command('File: Revert File');
});

test("dbt-bouncer's TOML is read unsaved", async () => {
  write(path.join(folder, 'dbt-bouncer.toml'), '\n');
  await ui.openOther('dbt-bouncer.toml');
  await ui.replaceLine(1, 'manifest_checks = = 1');
  await ui.squiggles('error').first().waitFor();
  await ui.command('File: Revert File');
  await expect.poll(() => ui.squiggles('error').count()).toBe(0);
});

test('a convention is marked as YAML is typed, and a quick fix exempts the model', async () => {
  const rule = 'check_model_description_populated';
  write(path.join(folder, 'dbt-bouncer.toml'), `manifest_checks = [{ name = "${rule}" }]\n`);
  await ui.openOther('marts/marts.yml');
  await ui.replaceLine(5, '    description: tbd');
  await shows(await ui.hover('tbd')).toContain(rule);
  const cards = (await findings()).locator(`[data-rule="${rule}"]`);
  await shows(cards).toContain('tbd');
  await ui.screenshot('convention');
  await ui.goTo(5, 19);
  await ui.quickFix(/Exempt order_payments/);
  await shows(cards).not.toContain('tbd');
  await ui.command('File: Revert File');
});
