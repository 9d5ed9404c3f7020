import { spawn } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { load } from 'js-yaml';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, read, type Files } from '../cli/run';
import { BUGGY, RULE } from '../cli/shop';
import { BY_DAY, commit, git, PROJECT, repositoryWith, shallowCloneOf, under } from './repository';

const ACTION = load(fs.readFileSync('action.yml', 'utf8')) as {
  inputs: Record<string, { default: string }>;
  runs: { steps: { run?: string; env?: Files }[] };
};
const BUILT = path.resolve(process.env.GRAINLINE_CLI ?? 'dist/cli.js', '../..');
const BOT = { login: 'github-actions[bot]', type: 'Bot' };
const EDITS = under('dbt', { 'models/spend.sql': BY_DAY, 'models/fresh.sql': BUGGY });

/** The part of GitHub's API that holds one pull request's comments. */
async function standIn({ writeStatus = 200 } = {}) {
  const comments: { id: number; body: string; user: typeof BOT }[] = [];
  const writes: string[] = [];
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url ?? '', 'http://127.0.0.1');
    const text = Buffer.concat(await request.toArray()).toString();
    const reply = (status: number, json: unknown = {}) =>
      response.writeHead(status).end(JSON.stringify(json));
    if (request.headers.authorization !== 'Bearer made-up') return reply(401);
    if (url.pathname === '/user') return reply(403);
    const isThread = url.pathname === '/repos/acme/shop/issues/7/comments';
    if (isThread && request.method === 'GET') {
      const [size, page] = ['per_page', 'page'].map((key) => Number(url.searchParams.get(key)));
      return reply(200, comments.slice((page! - 1) * size!, page! * size!));
    }
    if (writeStatus !== 200) return reply(writeStatus);
    writes.push(request.method ?? '');
    const { body } = JSON.parse(text || '{}');
    if (isThread) return reply(201, comments.push({ id: 9000 + comments.length, body, user: BOT }));
    const at = comments.findIndex(
      ({ id }) => url.pathname === `/repos/acme/shop/issues/comments/${id}`,
    );
    if (at < 0) return reply(404);
    comments.splice(at, 1, ...(request.method === 'PATCH' ? [{ ...comments[at]!, body }] : []));
    return reply(200);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, comments, writes };
}

/** A shallow checkout of a pull request whose base has moved on, and its event. */
function pullRequest(edits: Files, checkout: 'merge' | 'topic' | 'main' = 'merge') {
  const top = repositoryWith(under('dbt', { ...PROJECT, 'models/old.sql': BUGGY }));
  git(top, 'switch', '--create', 'topic');
  const head = commit(top, 'Edit', edits);
  git(top, 'switch', 'main');
  const base = commit(top, 'Move on', { 'dbt/models/later.sql': 'select 1 as a' });
  git(top, 'switch', '--create', 'merge');
  git(top, 'merge', '--no-edit', 'topic');
  const event = { pull_request: { number: 7, base: { sha: base }, head: { sha: head } } };
  return { workspace: shallowCloneOf(top, `--branch=${checkout}`), event: event as object };
}

/** Runs the steps of action.yml that are scripts, as a runner would. */
async function run({ workspace, event }: ReturnType<typeof pullRequest>, api: string, given = {}) {
  const temp = folderWith({ 'event.json': JSON.stringify(event), output: '', summary: '' });
  const inputs: Files = { token: 'made-up', ...given };
  let [log, code]: [string, number | null] = ['', 0];
  for (const { run: script, env = {} } of ACTION.runs.steps) {
    if (script === undefined || code !== 0) continue;
    const values = Object.entries(env).map(([key, value]) => [
      key,
      value.replace(
        /\$\{\{ inputs\.(\S+) \}\}/,
        (_, it) => inputs[it] ?? ACTION.inputs[it]!.default,
      ),
    ]);
    const child = spawn('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], {
      cwd: workspace,
      env: {
        ...Object.fromEntries(values),
        PATH: process.env.PATH,
        HOME: temp,
        RUNNER_TEMP: temp,
        GITHUB_ACTION_PATH: BUILT,
        GITHUB_API_URL: api,
        GITHUB_SERVER_URL: api,
        GITHUB_REPOSITORY: 'acme/shop',
        GITHUB_EVENT_PATH: `${temp}/event.json`,
        GITHUB_OUTPUT: `${temp}/output`,
        GITHUB_STEP_SUMMARY: `${temp}/summary`,
      },
    });
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
    code = await new Promise((resolve) => child.on('close', resolve));
  }
  const outputs = Object.fromEntries(
    read(temp, 'output')
      .split('\n')
      .map((it) => it.split('=')),
  );
  return { code, log, outputs, summary: read(temp, 'summary') };
}

test('no script has an expression spliced into it', () => {
  expect(ACTION.runs.steps.filter((step) => step.run?.includes('${{'))).toEqual([]);
});

test('it keeps one comment of its own, and gates nothing', async () => {
  const api = await standIn();
  const first = await run(pullRequest(EDITS), api.url);
  expect(first).toMatchObject({ code: 0, outputs: { major: '1', findings: '1' } });
  expect(first.log).toMatch(/^::error file=dbt\/models\/fresh.sql,line=5/m);
  const [own] = api.comments;
  expect(own?.body).toContain(first.summary.trim());
  expect(own?.body).toMatch(/\*\*major\*\* `spend`[^]*dbt\/models\/fresh.sql#L5/);
  expect(own?.body).not.toMatch(/old\.sql|later/);

  const pasted = { body: own!.body, user: { login: 'someone', type: 'User' } };
  api.comments.unshift(...Array.from({ length: 130 }, (_, id) => ({ id, ...pasted })));
  api.comments.push({ ...own!, id: 9999 });
  await run(pullRequest({}), api.url);
  expect(api.writes).toEqual(['POST', 'PATCH', 'DELETE']);
  expect(api.comments.filter(({ body }) => body !== pasted.body)).toMatchObject([
    { id: own!.id, body: expect.stringContaining('no contract changed, no new finding') },
  ]);
});

test('it starts no comment when there is nothing to say', async () => {
  const api = await standIn();
  expect(await run(pullRequest({}), api.url)).toMatchObject({ code: 0, outputs: { major: '0' } });
  expect(api.writes).toEqual([]);
});

test("with a fork's read-only token and the head checked out, the summary has the report", async () => {
  const api = await standIn({ writeStatus: 403 });
  const { code, log, summary } = await run(pullRequest(EDITS, 'topic'), api.url);
  expect(code).toBe(0);
  expect(log).toMatch(/^::notice .*may not comment/m);
  expect(summary).toContain('**major** `spend`');
  expect(summary).not.toContain('later');
});

test('on a push it can gate, and its SARIF keeps the old findings', async () => {
  const api = await standIn();
  const push = { ...pullRequest(EDITS), event: { before: '0'.repeat(40) } };
  const inputs = { 'fail-on': 'error', 'fail-on-change': 'major', 'upload-sarif': 'true' };
  const { code, log, outputs } = await run(push, api.url, inputs);
  expect({ code, writes: api.writes }).toEqual({ code: 1, writes: [] });
  expect(log).toMatch(/reached `fail-on: error`[^]*reached `fail-on-change: major`/);
  const { results } = JSON.parse(fs.readFileSync(outputs['sarif-file'], 'utf8')).runs[0];
  expect(results.filter(({ ruleId }: { ruleId: string }) => ruleId === RULE)).toHaveLength(2);
});

test('a bad input or the wrong checkout is refused, and no shell reads an input', async () => {
  const { url } = await standIn();
  const request = pullRequest(EDITS, 'main');
  const refusal = (text: string) => ({ code: 2, log: expect.stringContaining(text) });
  expect(await run(request, url)).toMatchObject(refusal('the checkout is the base branch'));
  expect(await run(request, url, { 'fail-on': 'eror' })).toMatchObject(refusal('input fail-on'));
  expect(await run(request, url, { baseline: '$(echo HEAD)' })).toMatchObject(
    refusal('no ref "$(echo HEAD)"'),
  );
});
