// Windows paths on any machine: the disk and git are stand-ins that know only these spellings.
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { fileOf, uriOf } from '../../server/src/lsp/uris';
import { ancestry, isWithin, relativePath, resolvePath } from '../../server/src/project/paths';
import { canonicalPath, disk } from '../../server/src/workspace/files/disk';
import { gitFolderOf, headOf } from '../../server/src/workspace/history/git';
import { Workspace } from '../../server/src/workspace/workspace';
import type { Repository } from '../../server/src/workspace/history/repository';
import { Tree } from '../../server/src/workspace/history/tree';

const TOPS = ['c:/My Work/repo', '//server/share/repo'];

afterEach(() => vi.restoreAllMocks());

test.each([
  ['C:\\My Work\\shop\\', 'c:/My Work/shop'],
  ['c:\\shop/models\\..\\a.sql', 'c:/shop/a.sql'],
  ['D:\\', 'd:/'],
  // As `git rev-parse --show-toplevel --show-prefix` gives them.
  ['C:/repo/dbt/shop/', 'c:/repo/dbt/shop'],
  ['//server/share/repo/', '//server/share/repo'],
  ['\\\\wsl.localhost\\Ubuntu\\home\\Shop', '//wsl.localhost/Ubuntu/home/Shop'],
])('%s is spelt %s', (written, spelt) => {
  expect(canonicalPath(written, path.win32)).toBe(spelt);
  expect(canonicalPath(spelt, path.win32)).toBe(spelt);
});

test.each([
  [
    'c:/shop/a.sql',
    ['file:///C:/shop/a.sql', 'file:///c%3A/shop/a.sql', 'file:///C%3a/shop/a.sql'],
  ],
  ['c:/50% #1/é.sql', ['file:///c%3A/50%25%20%231/%C3%A9.sql', 'file:///c:/50%25%20%231/é.sql']],
  ['c:/a+b/[x]&y.sql', ['file:///c%3A/a%2Bb/%5Bx%5D%26y.sql', 'file:///c:/a+b/[x]&y.sql']],
  ['//server/d$/a b.sql', ['file://server/d%24/a%20b.sql', 'file://SERVER/d$/a%20b.sql']],
])("each client's URI for %s names it, and so does ours", (file, uris) => {
  for (const uri of [...uris, uriOf(file, true)]) expect(fileOf(uri, true)).toBe(file);
});

test.each(['file:///shop/a.sql', 'file:///c:/a%5Cb.sql', 'file:///c:/a%2Fb.sql', 'file:///c:/50%'])(
  '%s names no file on Windows',
  (uri) => expect(fileOf(uri, true)).toBeUndefined(),
);

test.each([
  ['c:/repo/shop', 'src\\models\\', 'c:/repo/shop/src/models'],
  ['c:/repo/shop', '..\\common', 'c:/repo/common'],
  ['c:/repo/shop', 'C:\\repo\\common', 'c:/repo/common'],
  ['c:/repo/shop', 'D:\\common', 'd:/common'],
  ['c:/repo/shop', '\\\\server\\share\\common', '//server/share/common'],
  ['//server/share/shop', '..\\common', '//server/share/common'],
  ['c:/', 'models', 'c:/models'],
])('from %s, a project file that says %s means %s', (folder, written, meant) => {
  expect(resolvePath(folder, written)).toBe(meant);
});

test('a search upwards ends at the drive, and a drive holds only its own files', () => {
  expect(ancestry('c:/repo/shop')).toEqual(['c:/repo/shop', 'c:/repo', 'c:/']);
  expect(['c:/shop', 'd:/shop'].map((file) => isWithin('c:/', file))).toEqual([true, false]);
});

describe.each(TOPS)('a checkout at %s', (top) => {
  const shop = `${top}/shop`;
  const model = `${shop}/src/models/a.sql`;

  function checkout(more: Readonly<Record<string, string>> = {}) {
    const files = {
      '.git/HEAD': 'ref: refs/heads/main\r\n',
      '.git/refs/heads/main': 'abc\r\n',
      'shop/dbt_project.yml': 'name: shop\r\nmodel-paths: [src\\models]\r\n',
      'shop/packages.yml': 'packages:\r\n  - local: ..\\common\r\n',
      'shop/src/models/a.sql': "select id\r\nfrom {{ ref('b') }}\r\nwhere id = id\r\n",
      'common/dbt_project.yml': 'name: common\r\n',
      'common/models/b.sql': 'select id from t',
      ...more,
    };
    const texts = new Map(Object.entries(files).map(([file, text]) => [`${top}/${file}`, text]));
    const read = (file: string) => (texts.has(file) ? { text: texts.get(file)! } : undefined);
    vi.spyOn(disk, 'read').mockImplementation(read);
    vi.spyOn(disk, 'readStart').mockImplementation(read);
    vi.spyOn(disk, 'list').mockImplementation((folder) => {
      const below = [...texts.keys()].filter((file) => file.startsWith(`${folder}/`));
      const names = new Set(below.map((file) => file.slice(folder.length + 1).split('/')[0]));
      return [...names]
        .sort()
        .map((name) => ({ name, kind: texts.has(`${folder}/${name}`) ? 'file' : 'folder' }));
    });
    return texts;
  }

  test('has its models, its local package and its findings', () => {
    checkout();
    const workspace = new Workspace([shop], { now: 0 });
    const [{ analysis, findings, node }] = workspace.nodesIn(fileOf(uriOf(model, true), true)!);
    expect(
      analysis
        .checked()
        .map(({ file }) => relativePath(shop, file))
        .sort(),
    ).toEqual(['../common/models/b.sql', 'src/models/a.sql']);
    expect(findings.of(node.id)).toMatchObject([
      { rule: 'self_comparison', place: { file: model } },
    ]);
  });

  test('keeps a deleted model in its snapshot', () => {
    const texts = checkout();
    const workspace = new Workspace([shop], { now: 0 });
    const [{ analysis, snapshot, node }] = workspace.nodesIn(model);
    analysis.digest(node.id);
    texts.delete(model);
    workspace.diskChanged([model]);
    expect(analysis.project.nodesIn(model)).toEqual([]);
    expect(snapshot.analysis().project.nodesIn(model)).toEqual([node]);
    expect(snapshot.gitFolder).toBe(`${top}/.git`);
  });

  test('follows HEAD in a linked work tree', () => {
    const linked = `${top}/.git/worktrees/shop`;
    checkout({
      'shop/.git': `gitdir: ${linked.replace('c:', 'C:')}\r\n`,
      '.git/worktrees/shop/HEAD': 'ref: refs/heads/main\n',
      '.git/worktrees/shop/commondir': '../..\n',
    });
    expect(gitFolderOf(`${shop}/src`)).toBe(linked);
    expect(headOf(linked)).toBe('refs/heads/main abc');
  });

  test("places git's paths, which always have forward slashes", () => {
    const records = ([command]: readonly string[]) =>
      command === 'ls-tree'
        ? ['100644 blob 1\tshop/dbt_project.yml', '100644 blob 2\tshop/src/a b.sql']
        : ['shop/target/'];
    checkout({ 'shop/target/manifest.json': '{}', 'shop/untracked.sql': '' });
    const tree = new Tree({ top, records } as unknown as Repository, 'abc');
    expect(tree.projects()).toEqual([shop]);
    expect(tree.list(shop).map(({ name }) => name)).toEqual(['dbt_project.yml', 'src', 'target']);
    expect(tree.list(`${shop}/src`)).toEqual([{ name: 'a b.sql', kind: 'file' }]);
  });
});
