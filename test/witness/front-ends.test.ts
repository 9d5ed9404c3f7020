import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { CancellationTokenSource, type ApplyWorkspaceEditParams } from 'vscode-languageserver';
import { witnessMarkdown } from '../../server/src/cli/changes/witness-markdown';
import { EXAMPLE_PROJECT } from '../../server/src/rules/example-project';
import { witnessLines } from '../../server/src/witness/show/text';
import type { DiffReport } from '../../shared/src/diff-report';
import type { CheckReport } from '../../shared/src/report';
import type { Cell, WitnessOutcome } from '../../shared/src/witness';
import { witnessed } from '../../shared/src/witness-report';
import { folderWith, grainline, json, read, refused, write } from '../cli/run';
import { cleanUp, CLI, edit, HOOK_MS } from '../lsp/editor';

afterEach(cleanUp, HOOK_MS);

const FANOUT = `select sum(o.total) as total from {{ ref('orders') }} o
join {{ ref('order_items') }} i on i.order_id = o.order_id`;
const spend = (by: string) =>
  `select ${by}, sum(total) as spent from {{ ref('orders') }} group by ${by}`;
const BEFORE = { ...EXAMPLE_PROJECT, 'models/spend.sql': spend('customer_id') };
const EDITS = { 'models/revenue.sql': FANOUT, 'models/spend.sql': spend('customer_id, status') };
const AFTER = { ...BEFORE, ...EDITS };

function outcomeWith(rows: Cell[][], whole = true): WitnessOutcome {
  const table = { name: 't', columns: ['a|b', 'n'], rows, marked: [rows.length - 1], shown: [] };
  const results = [{ ...table, name: 'result', rows: [] }];
  return { kind: 'found', witness: { inputs: [table], results, explanation: 'Wrong.', whole } };
}

test('values stay text in a terminal and in Markdown', () => {
  const outcome = outcomeWith([
    ['\u001B[2J\n', null],
    ['NULL', 5],
    ['@a <b>|`', 10],
  ]);
  expect(witnessLines(outcome).slice(2)).toEqual([
    '  input t',
    '  | a|b      |    n |',
    '  |----------|------|',
    "  | '\uFFFD[2J\uFFFD'  | NULL |",
    "  | 'NULL'   |    5 |",
    '> | @a <b>|` |   10 |',
    '',
    '  result: no rows',
  ]);
  expect(witnessMarkdown(outcome)).toContain('\n    | ▶ | `` @a <b>\\|` `` | `10` |\n');
});

test('a long table keeps its marked rows, and says what it left out', () => {
  const lines = witnessLines(outcomeWith(Array.from({ length: 20 }, (_, n) => ['x', n])));
  expect(lines).toEqual(expect.arrayContaining(['  input t (8 more rows)', '> | x   | 19 |']));
});

test('JSON has `result` only for a whole model, and a reason where there is no witness', () => {
  expect(witnessed(outcomeWith([['x', 1]])).witness).toMatchObject({
    inputs: { t: [{ 'a|b': 'x', n: 1 }] },
    result: [],
  });
  expect(witnessed(outcomeWith([], false)).witness).not.toHaveProperty('result');
  expect(witnessed({ kind: 'none', reason: 'No luck.' })).toEqual({ noWitness: 'No luck.' });
  expect(witnessed({ kind: 'uncovered', reason: '' })).toEqual({});
  expect(witnessLines({ kind: 'none', reason: 'No luck.' })).toEqual([
    'No witness was found. No luck.',
  ]);
});

test('check --witness fills the JSON', async () => {
  const root = folderWith(AFTER);
  const { findings } = await json<CheckReport>(root, 'check --witness');
  const { inputs, result } = findings.find(({ rule }) => rule === 'join_fanout')?.witness ?? {};
  expect([inputs?.orders?.length, inputs?.order_items?.length]).toEqual([1, 2]);
  expect(result).toEqual([{ total: 2 * Number(inputs?.orders?.[0]?.total) }]);
  await refused(grainline(root, 'check --witness --format sarif'), /needs --format text or json/);
});

test('diff --witness runs a change of grain before and after', async () => {
  const args = `diff --witness --baseline ${folderWith(BEFORE)}`;
  const { changes } = await json<DiffReport>(folderWith(AFTER), args);
  const { results, result } = changes.find(({ kind }) => kind === 'grain_changed')?.witness ?? {};
  expect(results?.map(({ name, rows }) => [name, rows.length])).toEqual([
    ['before', 1],
    ['after', 2],
  ]);
  expect(result).toEqual(results?.[1]?.rows);
});

test('unit-tests writes nothing without --write', async () => {
  const root = folderWith({ ...AFTER, 'models/revenue.yml': 'version: 2\n' });
  expect((await grainline(root, 'unit-tests')).out).toMatch(
    /^proposed revenue_join_fanout[^]*--write adds 1/,
  );
  expect(read(root, 'models/revenue.yml')).toBe('version: 2\n');
  await refused(grainline(root, 'unit-tests --finding nothing'), /no finding has/);
});

test("the action's summary has the rows of a finding and of a change", async () => {
  const [root, temp] = [folderWith(AFTER), folderWith({})];
  await grainline(root, 'github-action', {
    ...{
      GRAINLINE_BASELINE: folderWith(BEFORE),
      GRAINLINE_WITNESS: 'true',
      GRAINLINE_COMMENT: 'false',
    },
    ...{
      RUNNER_TEMP: temp,
      GITHUB_STEP_SUMMARY: path.join(temp, 'summary'),
      GITHUB_OUTPUT: '',
      GITHUB_EVENT_PATH: '',
    },
  });
  expect(read(temp, 'summary')).toMatch(
    /`after`[^]*\| ▶ \|[^]*New findings[^]*`input order_items`/,
  );
});

test('MCP shows witnesses when asked', async () => {
  const root = folderWith(BEFORE);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', root] }),
  );
  onTestFinished(() => client.close());
  for (const [file, text] of Object.entries(EDITS)) write(root, file, text);
  const ask = async (name: string, input = {}) =>
    JSON.stringify(await client.callTool({ name, arguments: input }));
  expect(await ask('findings')).not.toContain('Witness');
  expect(await ask('findings', { witness: true })).toMatch(/Witness: .*input order_items/);
  expect(await ask('changed_contracts', { witness: true })).toMatch(
    /before.*after.*input order_items/,
  );
});

test('the server can be cancelled, and saves a test after the bug is fixed', async () => {
  const editor = await edit(AFTER);
  const [finding] = await editor.findings('join_fanout');
  const params = { project: editor.uri('.'), finding: finding?.id ?? '' };
  const cancelling = new CancellationTokenSource();
  const cancelled = editor.connection.sendRequest('grainline/witness', params, cancelling.token);
  cancelling.cancel();
  await expect(cancelled).rejects.toThrow(/abort/);

  const { unitTest } = await editor.request('witness', params);
  await editor.type('models/revenue.sql', FANOUT.replace('join', 'semi join'));
  await expect(editor.request('witness', params)).rejects.toThrow(/finding is gone/);
  let applied = '';
  editor.connection.onRequest('workspace/applyEdit', ({ edit: sent }: ApplyWorkspaceEditParams) => {
    applied = JSON.stringify(sent);
    return { applied: true };
  });
  expect(await editor.request('saveUnitTest', unitTest!)).toMatchObject({
    added: true,
    location: { uri: editor.uri('models/revenue.yml'), range: { start: { line: 2 } } },
  });
  expect(applied).toMatch(/"kind":"create".*name: revenue_join_fanout/);
});
