// One window is shared, and each test goes on from where the last one left it.
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { offUntilTrusted, STARTS_GIT, USES_KEY } from '../../shared/src/trust';
import { commitAll } from '../lsp/repository';
import { copyShop } from './shop';
import { oneWindow } from './window';
import type { Workbench } from './workbench';

const STARTUP_MS = 120_000;
/** Nothing listens there. Were a command to get past the guard, it would reach no service. */
const NOWHERE = 'http://127.0.0.1:9';

const { scratch, shop } = copyShop();
const openWindow = oneWindow(scratch);
let ui: Workbench;

const restricted = () => ui.page.locator('.statusbar-item', { hasText: 'Restricted Mode' });

beforeAll(async () => {
  commitAll({ root: shop });
  ui = await openWindow({
    home: path.join(scratch, 'editor'),
    workspace: shop,
    vsix: path.resolve('grainline.vsix'),
    asksForTrust: true,
    settings: {
      'security.workspace.trust.startupPrompt': 'never',
      'grainline.judge.baseUrl': NOWHERE,
    },
  });
  await ui.status.getByText('8 of 8 models read').waitFor({ timeout: STARTUP_MS });
});

test('in Restricted Mode, an edit gets its squiggle, its hover and its contract change', async () => {
  await restricted().waitFor();
  await ui.open('marts/order_payments.sql');
  await ui.replaceLine(8, 'where method = method group by order_id, method');
  await ui.squiggles('error').first().waitFor();
  expect(await (await ui.hover('method = method')).innerText()).toContain('self_comparison');
  await ui.press('ControlOrMeta+s');
  await ui.page.locator('.statusbar-item', { hasText: 'contract change' }).waitFor();
  await ui.screenshot('restricted');
});

test.for([
  ['Compare with Branch', STARTS_GIT],
  ['Judge…', USES_KEY],
  ['Set Judging Key', USES_KEY],
] as const)('%s is off, and says why', async ([command, why]) => {
  await ui.command(`Grainline: ${command}`);
  await ui.page.locator('.notifications-toasts').getByText(offUntilTrusted(why)).waitFor();
  expect(await ui.page.locator('.quick-input-box input').isVisible()).toBe(false);
  await ui.command('Notifications: Clear All Notifications');
});

test('once the folder is trusted, the server starts git', async () => {
  await restricted().click();
  await ui.page
    .locator('.workspace-trust-editor')
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await restricted().waitFor({ state: 'detached' });
  await ui.status.getByText('8 of 8 models read').waitFor({ timeout: STARTUP_MS });
  await ui.command('Grainline: Compare with Branch');
  const refs = ui.page.locator('.quick-input-list');
  await expect.poll(() => refs.innerText()).toContain('main');
});
