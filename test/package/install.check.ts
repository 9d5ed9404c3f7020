import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { copyShop } from '../editor/shop';

const { scratch, shop } = copyShop();
const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const sources = { tarball: '', git: '' };

// `npm run` passes this checkout's place down in variables that a user's shell would not have.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package_|lifecycle_|config_(local_|global_)?prefix$)/.test(name),
  ),
);
const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

const separateFiles = () => [
  ...fs.readdirSync('dist/packages').map((name) => `dist/packages/${name}`),
  ...['LICENSE.txt', 'duckdb-eh.wasm', 'worker.js'].map((name) => `dist/duckdb/${name}`),
];

const MAX_VSIX_BYTES = 15_000_000;

beforeAll(() => {
  // Reading a migration needs a package that is kept apart from the command.
  fs.mkdirSync(path.join(shop, 'migrations'));
  fs.writeFileSync(path.join(shop, 'migrations/1.sql'), 'alter table logins drop column ip;');
  fs.writeFileSync(path.join(shop, 'report.sql'), 'select ip from logins;');

  run('.', 'npm', 'pack', '--pack-destination', scratch);
  sources.tarball = path.join(scratch, `grainline-${manifest.version}.tgz`);

  // The working tree as a repository, so that edits are tested before they are committed.
  const repository = path.join(scratch, 'repository');
  const files = run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter((name) => fs.existsSync(name))) {
    fs.cpSync(file, path.join(repository, file));
  }
  const author = ['-c', 'user.name=t', '-c', 'user.email=t@example.com'];
  run(repository, 'git', 'init');
  run(repository, 'git', 'add', '.');
  run(repository, 'git', ...author, 'commit', '--no-gpg-sign', '-m', 'Working tree');
  sources.git = `git+${pathToFileURL(repository).href}`;
});

afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

test.for([
  ['tarball', 'locally'],
  ['tarball', 'globally'],
  ['git', 'locally'],
  ['git', 'globally'],
] as const)('from a %s source, installed %s, `grainline check` works', ([source, how]) => {
  const prefix = path.join(scratch, `${source}-${how}`);
  fs.mkdirSync(prefix);
  const place = how === 'globally' ? ['--global', `--prefix=${prefix}`] : [];
  if (how === 'locally') fs.writeFileSync(path.join(prefix, 'package.json'), '{}');
  run(prefix, 'npm', 'install', '--no-audit', '--prefer-offline', ...place, sources[source]);

  const command = path.join(prefix, how === 'globally' ? 'bin' : 'node_modules/.bin', 'grainline');
  const { status, stdout, error } = spawnSync(command, ['check', '--witness', '--format', 'json'], {
    cwd: shop,
    encoding: 'utf8',
  });
  expect([error, status]).toEqual([undefined, 1]);
  const { coverage, findings } = JSON.parse(stdout);
  expect(coverage).toMatchObject({ models: 8, read: 8 });
  expect(findings).toContainEqual(
    expect.objectContaining({
      rule: 'where_on_outer_joined_nullable',
      model: 'customers',
      witness: expect.objectContaining({ result: [] }),
    }),
  );
  expect(findings).toContainEqual(
    expect.objectContaining({ rule: 'migration_breaks_reader', path: 'report.sql' }),
  );
});

test('the tarball holds the command and its licences, and no source', () => {
  expect(run('.', 'tar', '-tf', sources.tarball).trim().split('\n').sort()).toEqual(
    [
      'LICENSE',
      'README.md',
      'dist/THIRD-PARTY-NOTICES.txt',
      'dist/cli.js',
      'dist/grainline.schema.json',
      ...separateFiles(),
      'docs/configuration.md',
      'docs/conventions.md',
      ...fs.readdirSync('docs/rules').map((page) => `docs/rules/${page}`),
      'package.json',
    ]
      .map((file) => `package/${file}`)
      .sort(),
  );
});

test('the extension holds every file that its manifest names, and no source', async () => {
  const files = await listFiles({ packageManager: PackageManager.None });
  const named = JSON.stringify(manifest).match(/(dist|media|syntaxes)\/[\w./-]+/g) ?? [];
  expect(files).toEqual(
    expect.arrayContaining([...named, ...separateFiles(), 'dist/THIRD-PARTY-NOTICES.txt']),
  );
  expect(files.filter((file) => file.startsWith('examples/')).sort()).toEqual(
    run('.', 'git', 'ls-files', 'examples/shop').trim().split('\n').sort(),
  );
  expect(files.filter((file) => /\.(tsx?|map)$|node_modules/.test(file))).toEqual([]);
});

test('the extension is under 15 MB', async () => {
  const packagePath = path.join(scratch, 'grainline.vsix');
  const lenient = { allowMissingRepository: true, rewriteRelativeLinks: false };
  await createVSIX({ packagePath, dependencies: false, ...lenient });
  expect(fs.statSync(packagePath).size).toBeLessThan(MAX_VSIX_BYTES);
});

test('the notices cover the command, the extension and the webview', () => {
  const notices = fs.readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8');
  for (const name of [
    'zod',
    'vscode-languageserver',
    'vscode-languageclient',
    'preact',
    'node-sql-parser',
    'apache-arrow',
  ]) {
    expect(notices).toContain(`\n${name} `);
  }
});

test('the schema of grainline.yml requires nothing and refuses unknown keys', () => {
  const schema = JSON.parse(fs.readFileSync('dist/grainline.schema.json', 'utf8'));
  expect(schema.required).toBeUndefined();
  expect(schema.additionalProperties).toBe(false);
  expect(schema.properties.dialect.enum).toContain('snowflake');
});
