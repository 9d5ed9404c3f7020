// The sidebar's page in plain Chromium, in states that the example project does not reach.
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import type { ProjectChanges } from '../../shared/src/contract-changes';
import type { Finding, ProjectStatus } from '../../shared/src/protocol';
import type { ToWebview } from '../../shared/src/webview';
import { MARKUP, withPage } from './page';

const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 4 } };
const location = { uri: 'file:///p/a.sql', range };
const finding = (id: number, fields: Partial<Finding> = {}): Finding => ({
  ...{ project: 'file:///p', id: `${id}`, rule: 'join_fanout', severity: 'error', model: 'a' },
  ...{ ...location, path: 'a.sql', message: `Fault ${id}.`, excerpt: ['join b'], related: [] },
  ...fields,
});

let page: Page;
let sent: unknown[];
withPage({ width: 300, height: 600 }, (opened) => ({ page, sent } = opened));

const post = (message: ToWebview) => page.evaluate((data) => postMessage(data), message);
function show(findings: Finding[], fields: Partial<ProjectStatus> = {}) {
  const project = { name: 'p', root: 'file:///p', dialect: 'duckdb', dialectStated: true };
  const counts = { models: 2, read: 2, partial: 0, unread: 0, pending: 0, gaps: [] };
  return post({ type: 'findings', findings, projects: [{ ...project, ...counts, ...fields }] });
}
const text = () => expect.poll(() => page.locator('main').innerText());

test('of 5,000 findings, a few are drawn at a time, and the filter reaches them all', async () => {
  await show(Array.from({ length: 5000 }, (_, id) => finding(id)));
  const cards = page.locator('.finding');
  await cards.first().waitFor();
  const drawn = await cards.count();
  expect(drawn).toBeLessThan(100);
  await page.locator('footer').scrollIntoViewIfNeeded();
  await expect.poll(() => cards.count()).toBeGreaterThan(drawn);
  await page.getByRole('textbox').fill('4999');
  await expect.poll(() => cards.allInnerTexts()).toEqual([expect.stringContaining('Fault 4999')]);
});

test("markup in a user's names and SQL stays text", async () => {
  const related = [{ message: MARKUP, path: 'a.sql', location }];
  await show([finding(1, { message: `\`${MARKUP}\` and \``, excerpt: [MARKUP], related })]);
  await expect.poll(() => page.locator('.message code').textContent()).toBe(MARKUP);
  expect(await page.locator('img, b').count()).toBe(0);

  const nodes = ['a', 'b'].map((id) => ({ id, model: MARKUP, column: id, side: 'focus' as const }));
  await post({
    type: 'model',
    contract: {
      ...{ name: MARKUP, uri: location.uri, description: MARKUP, status: 'read', keys: [] },
      ...{ columns: [{ name: 'a', nullable: 'maybe' }], columnsComplete: true },
      ...{ parents: [{ name: MARKUP }], downstream: 0 },
    },
    chosen: { column: 'a', lineage: { nodes, edges: [{ from: 'a', to: 'b' }] } },
  });
  await expect.poll(() => page.locator('svg .model').allTextContents()).toEqual([MARKUP, MARKUP]);
  expect(await page.locator('img, b').count()).toBe(0);
});

test('an empty list is called clean only if everything was read', async () => {
  await show([]);
  await text().toMatch(/^No findings$/m);
  await show([], { read: 1, pending: 1 });
  await text().toContain('No findings so far');
  await show([], { read: 1, unread: 1 });
  await text().toContain('No findings in what was read');
  await show([], { fault: { message: 'dbt_project.yml:3: bad indentation' } });
  await text().toContain('p cannot be read. dbt_project.yml:3');
  await text().not.toContain('No findings');
  await post({ type: 'findings', findings: [], projects: [] });
  await text().toContain('No dbt project here');
});

test('a finding can be opened, dismissed and brought back by keyboard alone', async () => {
  await show([finding(1), finding(2)]);
  await page.getByRole('textbox').focus();
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter', 'Tab', 'Tab', 'Enter']) {
    await page.keyboard.press(key);
  }
  const params = { project: 'file:///p', finding: '1', verdict: 'disagree' } as const;
  await expect
    .poll(() => sent.slice(1))
    .toEqual([
      { type: 'open', location },
      { type: 'verdict', params },
    ]);

  await post({ type: 'recorded', params });
  const verdict = { value: 'disagree', by: 'human', at: '2027-01-01T00:00:00Z' } as const;
  await show([finding(1, { verdict, suppressedBy: { kind: 'verdict' } }), finding(2)]);
  await page.locator(':focus', { hasText: 'Undo' }).waitFor();
  await page.keyboard.press('Enter');
  await expect
    .poll(() => sent.at(-1))
    .toEqual({ type: 'verdict', params: { ...params, verdict: 'undo' } });
});

function showChanges(fields: Partial<ProjectChanges>) {
  const baseline = { kind: 'ref', name: MARKUP } as const;
  const project = { root: 'file:///p', name: 'p', baseline, pending: false, causes: [], gaps: [] };
  return post({ type: 'changes', projects: [{ ...project, ...fields }] });
}

test('changes stay text, come a few at a time, and are reached by keyboard', async () => {
  const changes = Array.from({ length: 3000 }, (_, id) => ({
    ...{ model: `${MARKUP}${id}`, kind: 'grain_changed', level: 'major' as const, location },
    ...{ message: MARKUP, before: MARKUP, after: MARKUP },
    consumers: [{ kind: 'model', name: MARKUP, aggregates: true }],
  }));
  const file = { uri: location.uri, path: MARKUP };
  await showChanges({ causes: [{ kind: 'macro', label: MARKUP, file, changes }] });
  await text().toContain(`${MARKUP}0`);
  expect(await page.locator('img, b').count()).toBe(0);
  expect(await page.locator('.change').count()).toBeLessThan(100);
  for (const key of ['Tab', 'ArrowDown', 'Tab', 'Enter', 'ArrowDown', 'Enter'])
    await page.keyboard.press(key);
  await expect
    .poll(() => sent.slice(1))
    .toEqual([
      { type: 'showDiff', project: 'file:///p', uri: location.uri, gone: true },
      { type: 'open', location },
    ]);
});

test('contracts are called unchanged only if all were compared', async () => {
  await showChanges({});
  await text().toContain('No contract changed');
  await showChanges({ pending: true });
  await text().toContain('Comparing…');
  await showChanges({ gaps: [{ ...location, path: 'a.sql', status: 'unread', reason: 'No' }] });
  await text().toContain('No change in what could be compared');
  await showChanges({ fault: 'The branch is gone.' });
  await text().toContain('The branch is gone.');
  await text().not.toContain('No c');
});
