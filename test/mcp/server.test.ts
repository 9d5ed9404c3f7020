import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openFromFlags } from '../../server/src/cli/open';
import { checkProject, jsonReport } from '../../server/src/cli/check/report';
import { answerText } from '../../server/src/mcp/answer';
import { createServer } from '../../server/src/mcp/server';
import { EXAMPLE_PROJECT } from '../../server/src/rules/example-project';
import { folderWith, write, type Files } from '../cli/run';

const CLI = path.resolve(process.env.GRAINLINE_CLI ?? 'dist/cli.js');

const SPEND = `select customer_id, sum(total) as spent from {{ ref('orders') }}
where status = 'shipped' group by customer_id`;
const DAILY = `select customer_id, ordered_on, sum(total) as spent from {{ ref('orders') }}
where status = 'shipped' group by customer_id, ordered_on`;
const FANOUT = `select sum(o.total) as total from {{ ref('orders') }} o
join {{ ref('order_items') }} i on i.order_id = o.order_id`;
const SHOP = {
  ...EXAMPLE_PROJECT,
  'models/spend.sql': SPEND,
  'models/kpis.sql': `select avg(spent) as mean_spend from {{ ref('spend') }}`,
  'models/exposures.yml': `exposures:\n  - { name: board, type: dashboard, depends_on: ["ref('kpis')"] }`,
};

const under = (folder: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

async function serving(root: string) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await createServer(root, { now: 0 }).connect(theirs);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(ours);
  onTestFinished(() => client.close());
  const ask = async (name: string, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return `${isError ? 'ERROR ' : ''}${(content as { text: string }[])[0]?.text}`;
  };
  return { root, client, ask };
}

const shop = (files: Files = {}) => serving(folderWith({ ...SHOP, ...files }));

describe('reading', () => {
  it('gives a contract', async () => {
    const { ask } = await shop();
    const text = await ask('contract', { model: 'spend' });
    expect(text).toContain('spend (table) models/spend.sql');
    expect(text).toContain('Grain: one row per `customer_id` [derived');
    expect(text).toContain('Columns (2): customer_id, spent');
    expect(text).toMatch(/Keeps rows where: .*status = 'shipped'/);
    expect(text).toContain('Read by: kpis (aggregates)');
    expect(await ask('contract', { model: 'models/spend.sql' })).toBe(text);
    expect(await ask('contract', { model: 'spend', columns: ['SPENT'] })).toContain(
      'spent: aggregated; by SUM; from orders.total',
    );
  });

  it('keeps the contract of 200 columns short, and says what it left out', async () => {
    const columns = Array.from({ length: 200 }, (_, n) => `nullif(total, ${n}) as measure_${n}`);
    const { ask } = await shop({
      'models/wide.sql': `select order_id, ${columns.join()} from {{ ref('orders') }}`,
    });
    const text = await ask('contract', { model: 'wide' });
    expect(text.split('\n').length).toBeLessThanOrEqual(15);
    expect(text.length).toBeLessThan(2000);
    expect(text).toMatch(/Columns \(201\): order_id, .* … \+\d+ more/);
  });

  it('names the nearest to an unknown name', async () => {
    const { ask } = await shop();
    expect(await ask('contract', { model: 'spnd' })).toMatch(/^ERROR .*Nearest: spend/);
    expect(await ask('lineage', { model: 'spend', column: 'spnt' })).toMatch(/^ERROR .*: spent/);
    expect(await ask('findings', { select: 'nothing' })).toMatch(/^ERROR select: /);
  });

  it('follows a column both ways, and to its exposures', async () => {
    const { ask } = await shop();
    const text = await ask('lineage', { model: 'spend', column: 'spent' });
    expect(text).toContain('spend.spent [aggregated by SUM] <- orders.total (models/spend.sql:1)');
    expect(text).toContain('spend.spent -> kpis.mean_spend');
    const radius = await ask('blast_radius', { model: 'spend', column: 'spent' });
    expect(radius).toContain('kpis (models/kpis.sql): aggregates it; makes mean_spend');
    expect(radius).toContain('Exposures: board');
  });

  it('finds what check finds, a page at a time', async () => {
    const models = Array.from({ length: 18 }, (_, n) => [`models/f${n}.sql`, FANOUT] as const);
    const { ask, root } = await shop(Object.fromEntries(models));
    const { findings } = jsonReport(checkProject(openFromFlags(root, { format: 'json' })));
    const pages = [await ask('findings'), await ask('findings', { offset: 15 })];
    expect(pages[0]).toContain('more: ask with offset 15');
    expect(findings.length).toBeGreaterThanOrEqual(18);
    expect(
      pages
        .join('\n')
        .match(/^(error|warning|info) .*/gm)
        ?.sort(),
    ).toEqual(
      findings
        .map((it) => `${it.severity} ${it.rule} ${it.path}:${it.range.start.line}: ${it.message}`)
        .sort(),
    );
  });

  it('says what it could not read', async () => {
    const { ask, root } = await shop();
    write(root, 'models/kpis.sql', `select ) from {{ ref('spend') }}`);
    for (const [tool, model] of [
      ['contract', 'kpis'],
      ['blast_radius', 'spend'],
      ['lineage', 'spend'],
    ])
      expect(await ask(tool, { model })).toMatch(/Not fully read[^]*models\/kpis.sql:1/);
    expect(await ask('findings')).toContain('unread models/kpis.sql:1');
    expect(await ask('changed_contracts')).toMatch(/Could not be compared[^]*kpis.sql:1/);
    write(root, 'grainline.yml', 'rules:\n  join_fanuot: { severity: error }\n');
    expect(await ask('findings')).toMatch(/^ERROR [^]*grainline.yml:2: .*join_fanout/);
  });

  it('names the broken files that check names', async () => {
    const { ask } = await shop({ 'claims.yml': 'claims: 1' });
    expect(await ask('findings')).toContain('unread claims.yml:1: "claims" must be a list.');
  });

  it('bounds any answer, and keeps its end', () => {
    const text = answerText([...Array<string>(500).fill('x'.repeat(5000)), 'a\nb']);
    expect(text.length).toBeLessThan(17_000);
    expect(text).toMatch(/lines left out[^]*\na b$/);
  });
});

describe('changes', () => {
  it('compares with the start, though nothing had been asked before the edit', async () => {
    const { ask, root } = await shop();
    write(root, 'models/spend.sql', DAILY);
    write(root, 'models/new/total.sql', FANOUT);
    const text = await ask('changed_contracts');
    expect(text).toMatch(/major grain_changed in spend: .* Hits kpis \(aggregates\)/);
    expect(text).toContain('model_added in total');
    expect(text).toContain('join_fanout models/new/total.sql:');
    await ask('rebase');
    expect(await ask('changed_contracts')).toMatch(/^No contract changed.*\nNo new findings.$/);
    fs.rmSync(`${root}/models/new`, { recursive: true });
    expect(await ask('changed_contracts')).toContain('major model_removed in total');
  });

  it('is silent on a rewrite, and on findings that were there before', async () => {
    const { ask, root } = await shop({ 'models/total.sql': FANOUT });
    write(root, 'models/spend.sql', `with x as (${SPEND}) select * from x`);
    write(root, 'models/total.sql', `-- tidied\n${FANOUT}`);
    expect(await ask('changed_contracts')).toMatch(/^No contract changed.*\nNo new findings.$/);
    expect(await ask('findings', { new_only: true })).not.toContain('join_fanout');
  });

  it.each([0, 60_000])('sees an edit that keeps size and time, %i ms on', async (later) => {
    const now = Date.now.bind(Date);
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + later);
    onTestFinished(() => clock.mockRestore());
    const { ask, root } = await shop();
    for (const name of ['spena', 'spenb', 'spenc']) {
      write(root, 'models/spend.sql', SPEND.replace('spent', name));
      fs.utimesSync(`${root}/models/spend.sql`, 1000, 1000);
      expect(await ask('contract', { model: 'spend' })).toContain(`customer_id, ${name}`);
    }
  });

  it('reports a new migration that breaks a reader', async () => {
    const { ask, root } = await shop({
      'migrations/001_users.sql': 'create table users (id int, email text);',
      'models/sources.yml':
        'sources:\n  - { name: app, schema: public, tables: [{ name: users }] }',
      'models/people.sql': `select id, email from {{ source('app', 'users') }}`,
    });
    write(root, 'migrations/002_drop.sql', 'alter table users drop column email;');
    expect(await ask('changed_contracts')).toContain('migration_breaks_reader');
  });

  it('takes settings from the present on both sides', async () => {
    const { ask, root } = await shop({
      'models/total.sql': FANOUT,
      'grainline.yml': 'rules: { join_fanout: { severity: "off" } }',
    });
    write(root, 'models/total.sql', `${FANOUT} -- all`);
    await ask('changed_contracts');
    write(root, 'grainline.yml', 'rules: { join_fanout: { severity: error } }');
    expect(await ask('findings')).toContain('error join_fanout');
    expect(await ask('changed_contracts')).toMatch(/^No contract changed.*\nNo new findings/);
  });

  it('sees an edit to a domain type in grainline.yml', async () => {
    const typed = (type: string) =>
      `types: { usd: {}, eur: {} }\nmodels:\n  spend: { columns: { spent: { type: ${type} } } }`;
    const { root, ask } = await shop({ 'grainline.yml': typed('usd') });
    write(root, 'grainline.yml', typed('eur'));
    expect(await ask('changed_contracts')).toContain('major type_changed in spend');
    await ask('rebase');
    expect(await ask('changed_contracts')).toContain('No contract changed');
  });

  it('rebases on a git ref, and keeps its baseline if the ref is unknown', async () => {
    const root = folderWith(SHOP);
    const identity = ['-c', 'user.name=t', '-c', 'user.email=t@example.com'];
    for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'first']])
      execFileSync('git', args, { cwd: root, stdio: 'pipe' });
    write(root, 'models/spend.sql', DAILY);
    const { ask } = await serving(root);
    expect(await ask('rebase', { ref: 'nope' })).toMatch(/^ERROR Not rebased: .*nope/);
    expect(await ask('changed_contracts')).toMatch(/^No contract changed/);
    await ask('rebase', { ref: 'HEAD' });
    expect(await ask('changed_contracts')).toMatch(/since HEAD [^]*grain_changed in spend/);
  });
});

describe('folders', () => {
  it('serves several projects', async () => {
    const { ask, root } = await serving(
      folderWith({ ...under('a', SHOP), ...under('b', { ...SHOP, 'models/only.sql': FANOUT }) }),
    );
    expect(await ask('contract', { model: 'spend' })).toMatch(/^ERROR .*project "a".*project "b"/);
    expect(await ask('contract', { model: 'spend', project: 'b' })).toContain('b/models/spend.sql');
    expect(await ask('contract', { model: 'only' })).toContain('b/models/only.sql');
    expect(await ask('findings', { select: 'only' })).toContain('join_fanout b/models/only.sql');
    write(root, 'a/models/spend.sql', DAILY);
    expect(await ask('changed_contracts')).toContain('(a/models/spend.sql)');
    expect(await ask('changed_contracts', { project: 'b' })).toMatch(/^No contract changed/);
  });

  it('outlasts a missing or broken project', async () => {
    const { ask, root } = await serving(folderWith({}));
    expect(await ask('findings')).toMatch(/^ERROR No dbt_project.yml/);
    for (const [name, text] of Object.entries(SHOP)) write(root, name, text);
    write(root, 'dbt_project.yml', 'name: [');
    expect(await ask('contract', { model: 'spend' })).toMatch(/^ERROR .*dbt_project.yml:1/);
    write(root, 'dbt_project.yml', SHOP['dbt_project.yml']);
    expect(await ask('contract', { model: 'spend' })).toContain('Grain: one row per');
    expect(await ask('changed_contracts')).toMatch(/^ERROR .*Call rebase/);
  });
});

describe('the command', () => {
  it("talks to the SDK's client over stdio", async () => {
    const client = new Client({ name: 'test', version: '1' });
    const errors: Error[] = [];
    client.onerror = (error) => errors.push(error);
    const args = [CLI, 'mcp', '--vars={"name": "given"}'];
    const cwd = folderWith({ ...SHOP, 'models/v.sql': `select 1 as {{ var('name') }}` });
    await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd }));
    onTestFinished(() => client.close());
    const { tools } = await client.listTools();
    expect(tools.map(({ name, annotations }) => `${name} ${annotations?.readOnlyHint}`)).toEqual([
      'contract true',
      'lineage true',
      'blast_radius true',
      'findings true',
      'conventions true',
      'changed_contracts true',
      'rebase false',
    ]);
    expect(client.getInstructions()).toContain('changed_contracts');
    const result = await client.callTool({ name: 'contract', arguments: { model: 'v' } });
    expect(JSON.stringify(result)).toContain('Columns (1): given');
    expect(errors).toEqual([]);
  });

  it('ends when its input does', async () => {
    const child = spawn(process.execPath, [CLI, 'mcp', folderWith(SHOP)]);
    onTestFinished(() => void child.kill());
    child.stdin.end();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});

describe('conventions', () => {
  it('gives the breaches of the files as they are, and what was not run', async () => {
    const { ask, root } = await shop();
    expect(await ask('conventions')).toContain('has no dbt-bouncer configuration');
    const config = 'manifest_checks: [{ code: MO030 }]\ncatalog_checks: [{ code: CA006 }]';
    write(root, 'dbt-bouncer.yml', config);
    const text = await ask('conventions');
    expect(text).toMatch(/models\/spend.sql:1.*No exposure depends on `spend`/s);
    expect(text).toContain('Not run: check_columns_are_all_documented. `target/catalog.json`');
    expect(await ask('conventions', { select: 'kpis' })).not.toContain('No exposure');
  });
});
