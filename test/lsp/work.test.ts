// These count work and messages. The time that they take is the benchmark's business.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { CancellationToken, CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver';
import { modelLens } from '../../server/src/lsp/features/lens';
import { LONG_WORK_MS } from '../../server/src/lsp/progress-bar';
import { SLICE_MS } from '../../server/src/lsp/scheduler';
import { Memos } from '../../server/src/workspace/files/memo';
import { write, type Files } from './editor';
import { stopSessions, Watched } from './watched';
import { FILTER, REPORT, SHOP } from './shop';

const FILE = 'models/report.sql';
const BUG = 'self_comparison';

afterEach(stopSessions);

/** The shop, and models that read its report and each have a finding. */
function crowd(count: number): Files {
  const sql = "select r.spend from {{ ref('report') }} r where r.spend = r.spend";
  const models = Array.from({ length: count }, (_, at) => [`models/a/m${at}.sql`, sql] as const);
  return { ...SHOP, ...Object.fromEntries(models) };
}

/** Makes each look at the clock end a slice, so that the order of work is the same anywhere. */
function slowClock(): void {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 2 * SLICE_MS));
}

/** Hides from the watcher that the files are new, which would make it tell of them. */
function withOldFiles(files: Files): Watched {
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  const it = new Watched(files);
  vi.mocked(Date.now).mockRestore();
  return it;
}

test('a keystroke, its lens and the status look at no more steps in a larger project', async () => {
  const stepsWith = async (count: number) => {
    const it = withOldFiles(crowd(count));
    await it.swept();
    const { session } = it;
    const keystroke = (name: string) => {
      it.type(FILE, REPORT.replace('c.email', `c.email as ${name}`));
      session.catchUp(it.path(FILE));
      const [open] = session.workspace.nodesIn(it.path(FILE));
      modelLens(open, '', { downstream: session.passes.downstream(open), named: false });
      expect(session.passes.progressOf(open).status()).toMatchObject({ read: count + 4 });
    };
    keystroke('a');
    const refresh = vi.spyOn(Memos.prototype as unknown as { refresh(): void }, 'refresh');
    const sent = it.published.length;
    keystroke('ab');
    expect(it.published.slice(sent).filter(({ uri }) => uri !== it.uri(FILE))).toEqual([]);
    const steps = refresh.mock.calls.length;
    refresh.mockRestore();
    return steps;
  };
  const few = await stepsWith(5);
  expect(few).toBeGreaterThan(0);
  expect(await stepsWith(50)).toBe(few);
});

test('the open file is answered before any model that it does not read is analysed', async () => {
  const it = withOldFiles(crowd(10));
  slowClock();
  it.session.recheck();
  it.type(FILE);
  const prepare = vi.spyOn(it.analysis, 'prepare');
  await it.until(() => it.published.length > 0);
  expect(it.codes(FILE)).toContain(FILTER);
  expect(prepare.mock.calls.filter(([id]) => /\.m\d+$/.test(id))).toEqual([]);
});

test('a request is answered in the middle of a sweep', async () => {
  const it = withOldFiles(crowd(20));
  slowClock();
  it.session.recheck();
  await it.until(() => it.codes('models/a/m0.sql').length > 0);
  const request = { uri: it.uri('models/a/m9.sql'), token: CancellationToken.None };
  const sent = it.published.length;
  expect(await it.session.whenReady(request, () => it.published.length)).toBe(sent);
  expect(it.session.settled).toBe(false);
});

test('only the last of a run of keystrokes is analysed', async () => {
  const it = withOldFiles(SHOP);
  await it.swept();
  const sent = it.published.length;
  for (const name of ['a', 'ab', 'abc'])
    it.type(FILE, `select 1 from t where t.${name} = t.${name}`);
  await it.until(() => it.codes(FILE).includes(BUG));
  expect(it.published.slice(sent)).toMatchObject([
    { diagnostics: [{ message: expect.stringContaining('abc') as string }] },
  ]);
});

test.each([
  ['is cancelled', LSPErrorCodes.RequestCancelled],
  ['is about an earlier text', LSPErrorCodes.ContentModified],
])('a request that %s is not worked on further', async (why, code) => {
  const it = withOldFiles(SHOP);
  it.type(FILE);
  slowClock();
  const [source, answer] = [new CancellationTokenSource(), vi.fn()];
  const asked = it.session.whenReady({ uri: it.uri(FILE), token: source.token, at: true }, answer);
  if (why === 'is cancelled') source.cancel();
  else it.type(FILE, `\n${REPORT}`);
  await expect(asked).rejects.toMatchObject({ code });
  expect(answer).not.toHaveBeenCalled();
});

test("saving one file raises nothing from another's unsaved text", async () => {
  const child =
    "select c.email from {{ ref('customers') }} c left join {{ ref('parent') }} p on p.id = c.customer_id {{ clause() }} p.id > 0";
  const macro = (word: string) => `{% macro clause() %}${word}{% endmacro %}`;
  const it = withOldFiles({
    ...SHOP,
    'macros/clause.sql': macro('and'),
    'models/parent.sql': 'select 1 as id',
    'models/child.sql': child,
  });
  await it.swept();
  it.type('models/child.sql');
  it.session.catchUp(it.path('models/child.sql'));
  it.type('macros/clause.sql', macro('where'));
  it.type(FILE, REPORT.replace('where', 'and'));
  await it.swept(() => it.save('models/parent.sql', 'select 2 as id'));
  const ever = it.published.filter(({ uri }) => uri === it.uri('models/child.sql'));
  expect(ever.flatMap(({ diagnostics }) => diagnostics.map(({ code }) => code))).not.toContain(
    FILTER,
  );
  expect(it.codes(FILE)).not.toContain(FILTER);
  await it.swept(() => it.save('macros/clause.sql', macro('where')));
  expect(it.codes('models/child.sql')).toContain(FILTER);
});

test('an undo brings back a finding that only a sweep posts', async () => {
  const schema = 'models:\n  - name: report\n    access: public\n';
  const it = withOldFiles({ ...SHOP, 'models/public.yml': schema });
  await it.swept();
  const shown = () =>
    it.session.publisher.board
      .all()
      .map(({ listed }) => listed.rule)
      .sort();
  const before = shown();
  it.type('models/public.yml', '');
  it.type(FILE, '');
  expect(shown()).not.toContain('published_without_contract');
  it.type(FILE, REPORT);
  await it.swept(() => it.type('models/public.yml', schema));
  expect(before).toContain('published_without_contract');
  expect(shown()).toEqual(before);
});

test('long work shows its progress, and short work shows none', async () => {
  const it = withOldFiles(crowd(10));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    slowClock();
    it.session.recheck();
    await it.until(() => it.published.length > 0);
    expect(it.progress).toEqual([]);
    vi.advanceTimersByTime(LONG_WORK_MS);
    await it.until(() => it.session.settled);
    expect(it.progress.join()).toMatch(/^begin(,\d+% checking shop)+,end$/);
    it.session.recheck();
    await it.until(() => it.session.sweeps > 1);
    vi.advanceTimersByTime(LONG_WORK_MS);
    await Promise.resolve();
    expect(it.progress.filter((each) => each === 'begin')).toHaveLength(1);
  } finally {
    vi.useRealTimers();
  }
});

test('an idle session leaves nothing to wake it', async () => {
  const it = withOldFiles(SHOP);
  await it.swept();
  await it.heard('probe');
  await it.swept();
  await sleep(400);
  const timers = (['setTimeout', 'setImmediate', 'setInterval'] as const).map((name) =>
    vi.spyOn(globalThis, name),
  );
  await sleep(400);
  expect(timers.flatMap(({ mock }) => mock.calls as unknown[])).toEqual([]);
});

test('the watcher starts no sweep for a save, a compile, or packages written as they were', async () => {
  const installed = Array.from({ length: 200 }, (_, at) => `dbt_packages/tools/macros/m${at}.sql`);
  const macro = (file: string) => `{% macro ${file.slice(26, -4)}() %}1{% endmacro %}`;
  const it = withOldFiles({
    ...SHOP,
    'dbt_packages/tools/dbt_project.yml': 'name: tools\n',
    'target/compiled/shop/old.sql': '',
    ...Object.fromEntries(installed.map((file) => [file, macro(file)])),
  });
  await it.swept();
  await it.heard('first');
  await it.swept(() => it.save(FILE, `\n${REPORT}`));
  const told = vi.spyOn(it.session, 'diskChanged');
  for (const [at, file] of installed.entries()) {
    write(it.path(file), macro(file));
    write(it.path(`target/compiled/shop/m${at}.sql`), 'select 1');
  }
  await it.heard('second');
  expect(told.mock.calls).toEqual([[[it.path('models/second.sql')], []]]);
});

test('a file that is written before the watcher has started is not missed', async () => {
  const it = new Watched(SHOP);
  it.type(FILE);
  it.session.catchUp(it.path(FILE));
  write(it.path('models/spend.sql'), 'select 1 from t where t.a = t.a');
  await it.swept();
  await expect.poll(() => it.codes('models/spend.sql'), { timeout: 20_000 }).toContain(BUG);
});

test('a project whose file is missing for a moment, as in a checkout, comes back', async () => {
  const it = new Watched(SHOP);
  await it.swept();
  await it.heard('probe');
  const file = it.path('dbt_project.yml');
  const text = fs.readFileSync(file, 'utf8');
  fs.rmSync(file);
  it.session.diskChanged([file]);
  expect(it.session.workspace.projects()).toEqual([]);
  await it.swept(() => write(file, text));
  await expect.poll(() => it.codes(FILE), { timeout: 20_000 }).toContain(FILTER);
});

test.skipIf(process.platform === 'win32')('links that loop give a message', async () => {
  const it = withOldFiles(SHOP);
  fs.symlinkSync('..', it.path('models/up'));
  fs.symlinkSync('self.sql', it.path('models/self.sql'));
  await it.swept();
  await it.heard('probe');
  expect(it.codes(FILE)).toContain(FILTER);
  expect(it.complaints).toEqual([expect.stringMatching(/models\/(up|self.sql) is a link that/)]);
});

test.each(['models/staging', 'seeds'])(
  'a folder that cannot be read is a gap, and no ref into %s is called unknown',
  async (folder) => {
    const it = withOldFiles({
      ...SHOP,
      'models/staging/stg.sql': 'select 1 as n',
      'seeds/codes.csv': 'n\n',
      'models/top.sql': "select n from {{ ref('stg') }} union all select n from {{ ref('codes') }}",
    });
    // Permissions would not stop root, which some CI systems run as.
    for (const method of ['accessSync', 'readdirSync'] as const) {
      const real = fs[method] as (...given: unknown[]) => never;
      vi.spyOn(fs, method).mockImplementation((...given: unknown[]) => {
        if (given[0] !== it.path(folder)) return real(...given);
        throw Object.assign(new Error('denied'), { code: 'EACCES' });
      });
    }
    await it.swept();
    const [project] = it.session.workspace.projects();
    expect(it.session.passes.progressOf(project).status()?.gaps).toMatchObject([
      { path: folder, reason: 'The folder cannot be read: permission is denied.' },
    ]);
    expect(it.codes('models/top.sql')).toEqual([]);
    expect(it.codes(FILE)).toContain(FILTER);
  },
);

test('a file that cannot be read is a gap, and stops no other', async () => {
  const it = withOldFiles(SHOP);
  const { openSync } = fs;
  vi.spyOn(fs, 'openSync').mockImplementation((file, flags) => {
    if (file !== it.path('models/orders.sql')) return openSync(file, flags);
    throw Object.assign(new Error('denied'), { code: 'EACCES' });
  });
  await it.swept();
  const [project] = it.session.workspace.projects();
  expect(it.session.passes.progressOf(project).status()?.gaps).toMatchObject([
    { path: 'models/orders.sql', reason: expect.stringContaining('EACCES') as string },
  ]);
  expect(it.codes(FILE)).toContain(FILTER);
});
