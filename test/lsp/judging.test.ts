import fs from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import * as lsp from 'vscode-languageserver/node';
import { REQUESTS, type ResultOf } from '../../shared/src/protocol';
import { BARE } from '../cli/shop';
import { filtered, KEY, serving } from '../judge/project';
import type { ServerOptions } from '../judge/server';
import { judgmentFiles, type Answering } from '../support/judged';
import {
  cleanUp,
  edit,
  HOOK_MS,
  soon,
  type Editor,
  type EditorOptions,
  type Files,
} from './editor';

afterEach(cleanUp, HOOK_MS);

async function judging(files: Files, options?: EditorOptions, served?: ServerOptions) {
  const { server } = await serving(served);
  const editor = await edit(files, options);
  const scope = {
    project: editor.uri('.'),
    families: ['predicate_intent'],
    editor: { key: KEY, baseUrl: server.url },
  };
  return { server, editor, scope };
}

async function hover(editor: Editor, file: string, marked: string): Promise<string> {
  const result = await editor.askAt<lsp.Hover | null>('hover', file, marked);
  return (result?.contents as lsp.MarkupContent | undefined)?.value ?? '';
}

test('nothing is sent without consent, and then just what was shown', async () => {
  const { server, editor, scope: whole } = await judging(filtered(3));
  const scope = { ...whole, uri: editor.uri('models/m1.sql') };
  await editor.save('models/m1.sql');
  const plan = await editor.request('judgePlan', scope);
  expect(plan).toMatchObject({ enabled: false, questions: 1, baseUrl: server.url, cap: '$1.00' });
  const state = await editor.request('judgeState', scope);
  expect(state + JSON.stringify(plan)).not.toContain(KEY);
  await expect(editor.request('judge', scope)).rejects.toThrow('needs your consent');
  expect(server.requests).toEqual([]);

  expect(await editor.request('judge', { ...scope, consent: true })).toMatchObject({ answered: 1 });
  expect(JSON.parse(state)).toMatchObject({
    requests: server.requests.map(({ body }) => ({ body })),
  });
  expect(await editor.request('judgePlan', whole)).toMatchObject({ questions: 2, cached: 1 });
});

test('an untrusted workspace judges nothing, whatever its own files say', async () => {
  const files = { ...filtered(1), 'grainline.yml': 'judge: { enabled: true }\n' };
  const { server, editor, scope } = await judging(files, { trusted: false });
  for (const name of ['judgePlan', 'judgeState', 'judge'] as const)
    await expect(editor.request(name, scope)).rejects.toThrow('until you trust this workspace');
  expect(server.requests).toEqual([]);
  await editor.notify('grainline/trust', { trusted: true });
  expect(await editor.request('judge', scope)).toMatchObject({ answered: 1 });
});

test('a run reports progress, allows no second one, and keeps its answers if cancelled', async () => {
  const { server, editor, scope } = await judging(filtered(3));
  server.play('answer', 'stall', 'stall');
  const kinds: string[] = [];
  editor.connection.onProgress(lsp.WorkDoneProgress.type, 't', ({ kind }) => void kinds.push(kind));
  const source = new lsp.CancellationTokenSource();
  const params = { ...scope, consent: true, workDoneToken: 't' };
  const { method } = REQUESTS.judge;
  const run = editor.connection.sendRequest<ResultOf<'judge'>>(method, params, source.token);
  await soon(async () => (await editor.request('judgePlan', scope)).cached).toBe(1);
  await expect(editor.request('judge', params)).rejects.toThrow('being judged already');
  source.cancel();
  expect(await run).toMatchObject({ stoppedBy: 'cancel', answered: 1, unanswered: 2 });
  expect([...new Set(kinds)]).toEqual(['begin', 'report', 'end']);
});

const ORDERS = 'models/orders.sql';
const SENTENCE = 'Every order is here, whatever its `status`, and nothing at all is left out.';
const DESCRIBED = {
  ...BARE,
  [ORDERS]: "select id, nullif(code, '') as code, status from raw.orders where status <> 'test'",
  'models/schema.yml': `models:\n  - name: orders\n    description: "{{ doc('orders') }}"\n`,
  'models/docs.md': `{% docs orders %}\n${SENTENCE}\n{% enddocs %}\n`,
};
const ANSWERS: Answering = ({ family, about }) =>
  ({
    predicate_intent: 'data_quality_workaround',
    column_role: 'status',
    null_meaning: Object.keys(family.options)[0],
    key_membership: about.includes('id') ? 0.95 : 0.02,
    description_drift: 0.95,
    sentence_kind: Object.keys(family.options)[0],
    claim_alignment: 'contradicts',
  })[family.name];
const DRIFT = 'description_contradicts_code';
const CLAIM = 'code_contradicts_claim';

test("another program's judgments show in hovers, the contract and squiggles, until stale", async () => {
  const editor = await edit(DESCRIBED);
  await editor.watching();
  for (const [file, text] of Object.entries(judgmentFiles(DESCRIBED, ANSWERS)))
    editor.write(file, text);
  await soon(() => editor.squiggles('models/docs.md', CLAIM)).toEqual([SENTENCE]);
  await soon(() => editor.squiggles('models/schema.yml', DRIFT)).toEqual([
    expect.stringContaining('doc('),
  ]);
  await soon(() => hover(editor, ORDERS, "<> 't^est'")).toMatch(/workaround \*\(judged 0\.90\)/);
  await soon(() => hover(editor, ORDERS, 'as c^ode')).toMatch(/Role: status[^]*Meaning of NULL/);
  await soon(() => hover(editor, 'models/schema.yml', 'name: o^rders')).toContain(
    'Likely one row per `id`',
  );
  const contract = () => editor.request('contract', { uri: editor.uri(ORDERS) });
  expect((await contract())?.judged?.map(({ kind }) => kind)).toEqual([
    'grain',
    'predicate_intent',
  ]);

  await editor.type(ORDERS, DESCRIBED[ORDERS].replace("'test'", "'void'"));
  expect(await hover(editor, ORDERS, "<> 'v^oid'")).not.toContain('judged');
  expect(JSON.stringify(await contract())).not.toContain('workaround');
  await editor.save(ORDERS);
  expect(editor.squiggles('models/schema.yml', DRIFT)).toEqual([]);
});

test('a verdict from the list of findings counts toward the gate, as one on a card does', async () => {
  const editor = await edit({ ...DESCRIBED, ...judgmentFiles(DESCRIBED, ANSWERS) });
  const project = editor.uri('.');
  const [finding] = await editor.findings(DRIFT);
  await editor.request('verdict', { project, finding: finding?.id ?? '', verdict: 'disagree' });
  expect(editor.squiggles('models/schema.yml', DRIFT)).toEqual([]);
  const queue = await editor.request('reviewQueue', { project });
  expect(queue?.progress.families.filter(({ verdicts }) => verdicts > 0)).toMatchObject([
    { family: 'description_drift', verdicts: 1, earned: false },
  ]);
});

const BROKEN = 'models/broken.sql';
const RULE = 'self_comparison';

async function reviewing() {
  const sql = 'select a.id from raw.a as a join raw.b as b on a.id = a.id';
  const editor = await edit({ ...BARE, [BROKEN]: sql });
  const project = editor.uri('.');
  const items = async () => (await editor.request('reviewQueue', { project }))?.items ?? [];
  const { id = '', evidence = '' } = (await items()).find(({ rule }) => rule === RULE) ?? {};
  const ruling = async () => (await items()).find((each) => each.id === id)?.ruling;
  return { editor, sql, ruling, params: { project, id, evidence, verdict: 'disagree' as const } };
}

test('with no key, a card dismisses an exact finding, and undo brings it back', async () => {
  const { editor, ruling, params } = await reviewing();
  await expect(editor.request('reviewVerdict', { ...params, evidence: 'old' })).rejects.toThrow(
    'changed since',
  );
  await editor.request('reviewVerdict', { ...params, note: 'on purpose' });
  expect([editor.squiggles(BROKEN, RULE), await ruling()]).toEqual([[], 'disagree']);
  await expect(
    editor.request('reviewVerdict', { ...params, verdict: 'agree', undo: true }),
  ).rejects.toThrow('not in force');
  await editor.request('reviewVerdict', { ...params, undo: true });
  expect([editor.squiggles(BROKEN, RULE), await ruling()]).toEqual([['a.id = a.id'], undefined]);
});

test("a card marks the unsaved text, and the queue follows another program's verdicts", async () => {
  const { editor, sql, ruling, params } = await reviewing();
  await editor.watching();
  await editor.type(BROKEN, `-- moved\n\n${sql}`);
  const [card] = await editor.request('reviewCards', { ...params, ids: [params.id, 'none'] });
  expect(card?.excerpt.lines.at(-1)).toMatchObject({ number: 3, marked: 'a.id = a.id' });

  const other = await reviewing();
  await other.editor.request('reviewVerdict', other.params);
  fs.cpSync(other.editor.path('.grainline'), editor.path('.grainline'), { recursive: true });
  await soon(ruling).toBe('disagree');
  await soon(() => editor.squiggles(BROKEN, RULE)).toEqual([]);
});
