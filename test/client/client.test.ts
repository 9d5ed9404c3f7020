import fs from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { agentServers } from '../../client/src/agent-servers';
import { coalesce } from '../../client/src/coalesce';
import { withoutIcons, withoutLinks } from '../../client/src/plain-text';
import { summarise, summariseChanges } from '../../client/src/status-summary';
import {
  CLIENT_COMMANDS,
  editorSettingsSchema,
  type Gap,
  type ProjectStatus,
} from '../../shared/src/protocol';
import { parseToExtension, parseToWebview } from '../../shared/src/webview';

describe('the status bar', () => {
  const project = (fields: Partial<ProjectStatus> = {}): ProjectStatus => ({
    ...{ name: 'shop', root: 'file:///shop', dialect: 'duckdb', dialectStated: true, gaps: [] },
    ...{ models: 5, read: 5, partial: 0, unread: 0, pending: 0, ...fields },
  });
  const summary = (...projects: ProjectStatus[]) => summarise('running', projects, undefined);

  test('shows a tick only when every model of every project is read', () => {
    expect(summary(project(), project())).toMatchObject({
      icon: 'check',
      text: '10 of 10 models read',
    });
    expect(summary(project({ read: 3, partial: 1, unread: 1 }))).toMatchObject({
      icon: 'info',
      tooltip: 'shop (duckdb): 3 of 5 models read, 1 in part, 1 unread',
    });
    expect(summary(project({ read: 1, pending: 4 })).icon).toBe('loading~spin');
  });

  test('counts the changes that have a level', () => {
    const changed = (major: number, minor: number) =>
      project({ changes: { major, minor, none: 9 } });
    expect(summariseChanges([changed(1, 0), changed(0, 2)]).text).toBe(
      '3 contract changes, 1 major',
    );
    expect(summariseChanges([changed(1, 0)]).text).toBe('1 major contract change');
    expect(summariseChanges([changed(0, 0), project()]).count).toBe(0);
  });

  test('says where the active file cannot be read, and why', () => {
    const start = { line: 6, character: 0 };
    const gap: Gap = { uri: '', path: '', status: 'unread', reason: 'Expected `)`' };
    expect(
      summarise('running', [project()], { ...gap, range: { start, end: start } }),
    ).toMatchObject({
      text: 'cannot read this file at line 7',
      tooltip: expect.stringContaining(gap.reason),
    });
  });

  test('does not hide a broken project behind a sound one', () => {
    expect(summary(project(), project({ fault: { message: 'bad YAML' } }))).toMatchObject({
      broken: true,
      tooltip: expect.stringContaining('shop: bad YAML'),
    });
  });

  test('says when the dialect is a guess', () => {
    expect(summary(project({ dialectStated: false })).tooltip).toContain('duckdb, assumed');
  });
});

describe('coalesce', () => {
  afterEach(() => void vi.useRealTimers());

  test('runs once at the start of a burst and once after it', async () => {
    vi.useFakeTimers();
    const task = vi.fn();
    const trigger = coalesce(task);
    for (let call = 0; call < 50; call++) trigger();
    expect(task).toHaveBeenCalledTimes(1);
    await vi.runAllTimersAsync();
    expect(task).toHaveBeenCalledTimes(2);
  });
});

test("a user's text makes no link or icon", () => {
  expect(withoutLinks('[a](command:b)')).not.toContain('](');
  expect(withoutIcons('$(bug).sql')).toBe('\\$(bug).sql');
});

test('malformed webview messages are dropped', () => {
  const params = { project: 'p', finding: 'f', verdict: 'agree' };
  expect(parseToExtension({ type: 'verdict', params })).toEqual({ type: 'verdict', params });
  expect(parseToExtension({ type: 'verdict', params: { ...params, verdict: 1 } })).toBeUndefined();
  expect(parseToExtension(null)).toBeUndefined();
  expect(parseToWebview({ type: 'findings' })).toBeUndefined();
});

describe('the manifest', () => {
  const { contributes } = JSON.parse(fs.readFileSync('package.json', 'utf8'));

  test("declares the protocol's settings with their defaults", () => {
    const declared = Object.entries<{ default: unknown }>(contributes.configuration.properties).map(
      ([key, setting]) => [key.replace('grainline.', ''), setting.default],
    );
    const own = { 'judge.baseUrl': '' };
    expect(Object.fromEntries(declared)).toEqual({ ...editorSettingsSchema.parse({}), ...own });
  });

  test("lets no workspace's file say where a key is sent", () => {
    const { properties } = contributes.configuration;
    expect(properties['grainline.judge.baseUrl'].scope).toBe('application');
  });

  test('declares the commands that code lenses name', () => {
    const declared = contributes.commands.map(({ command }: { command: string }) => command);
    expect(declared).toEqual(expect.arrayContaining(Object.values(CLIENT_COMMANDS)));
  });

  test('only injects into languages, so that other dbt extensions keep theirs', () => {
    expect(contributes.languages).toBeUndefined();
    for (const { path, scopeName, language } of contributes.grammars) {
      expect(language).toBeUndefined();
      expect(JSON.parse(fs.readFileSync(path, 'utf8')).scopeName).toBe(scopeName);
    }
  });
});

test("agent mode gets a server for each project, under its own label and the editor's settings", () => {
  const projects = ['/a', '/b', '/c'].map((folder) => ({
    name: folder === '/c' ? 'c' : 'p',
    folder,
  }));
  const servers = agentServers(projects, { target: 'prod', vars: { n: 1 } });
  expect(servers.map(({ label }) => label)).toEqual([
    'Grainline (/a)',
    'Grainline (/b)',
    'Grainline (c)',
  ]);
  expect(servers[0]?.args).toEqual(['mcp', '--target=prod', '--vars={"n":1}', '/a']);
  expect(agentServers(projects.slice(2), { target: '', vars: {} })).toEqual([
    { label: 'Grainline', args: ['mcp', '/c'] },
  ]);
});
