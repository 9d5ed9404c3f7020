import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { folderWith, read, write } from '../cli/run';
import { KINDS } from './kinds';

let scratch: string;
beforeAll(() => {
  scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-writer-'));
  const outfile = path.join(scratch, 'writer.cjs');
  buildSync({ entryPoints: ['test/store/writer.ts'], outfile, bundle: true, platform: 'node' });
});
afterAll(() => fs.rmSync(scratch, { recursive: true }));

function repository() {
  const root = folderWith({});
  const identity = ['-c', 'user.name=t', '-c', 'user.email=t@example.com'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, '-c', 'commit.gpgsign=false', ...args], {
      cwd: root,
      stdio: 'pipe',
      encoding: 'utf8',
    });
  git('init', '-b', 'main');
  git('commit', '--allow-empty', '-m', 'start');
  return { root, git, commit: () => [git('add', '.'), git('commit', '-m', 'records')] };
}

describe.each(['verdicts', 'judgments'] as const)('%s', (kind) => {
  const open = KINDS[kind];
  const stored = (root: string) => {
    const store = open(root);
    return { subjects: store.subjects().sort(), faults: store.faults() };
  };
  const onlyFile = (root: string) =>
    `.grainline/${kind}/${fs.readdirSync(path.join(root, '.grainline', kind)).join()}`;
  const withRecords = (...subjects: string[]) => {
    const root = folderWith({});
    const run = open(root);
    for (const subject of subjects) run.write(subject);
    const file = onlyFile(root);
    return { root, run, file, lines: read(root, file).trimEnd().split('\n') };
  };
  const writer = async (root: string, prefix: string, count: number) => {
    const script = path.join(scratch, 'writer.cjs');
    const child = spawn(process.execPath, [script, kind, root, prefix, String(count)]);
    onTestFinished(() => void child.kill());
    let out = '';
    child.stdout.on('data', (text: Buffer) => (out += text.toString()));
    await once(child.stdout, 'data');
    return { child, closed: once(child, 'close'), said: () => out.split('\n').slice(1, -1) };
  };

  test.each([
    ['a merge', ['merge', '--no-edit', 'topic']],
    ['a squash', ['merge', '--squash', 'topic']],
    ['a rebase', ['rebase', 'main', 'topic']],
  ])('two branches that each start the store survive %s', (_, command) => {
    const { root, git, commit } = repository();
    // One editor stays open across the checkouts.
    const editor = open(root);
    git('switch', '-c', 'topic');
    for (const subject of ['a', 'both']) {
      editor.write(subject);
      commit();
    }
    git('switch', 'main');
    editor.write('b');
    open(root).write('both');
    commit();
    git(...command);
    expect(stored(root)).toEqual({ subjects: ['a', 'b', 'both'], faults: [] });
  });

  test.each([
    ['merges', ['merge', '--no-edit', 'topic']],
    ['rebases', ['rebase', 'main', 'topic']],
  ])('a branch that goes on after its squash still %s', (_, command) => {
    const { root, git, commit } = repository();
    const editor = open(root);
    git('switch', '-c', 'topic');
    for (const subject of ['a', 'b', 'c']) {
      editor.write(subject);
      commit();
    }
    git('switch', 'main');
    git('merge', '--squash', 'topic~');
    editor.write('d');
    commit();
    git(...command);
    expect(stored(root)).toEqual({ subjects: ['a', 'b', 'c', 'd'], faults: [] });
  });

  test('git takes the records and ignores caches', () => {
    const { root, git } = repository();
    open(root).write('a');
    write(root, '.grainline/cache/anything.jsonl', '{}');
    git('add', '.');
    expect(git('ls-files').trimEnd().split('\n')).toEqual([
      '.grainline/.gitattributes',
      '.grainline/.gitignore',
      onlyFile(root),
    ]);
  });

  test("the user's own .gitignore in the store is kept", () => {
    const root = folderWith({ '.grainline/.gitignore': 'mine\n' });
    open(root).write('a');
    expect(read(root, '.grainline/.gitignore')).toBe('mine\n');
  });

  test('two processes write at once', async () => {
    const root = folderWith({});
    const both = await Promise.all([writer(root, 'a', 40), writer(root, 'b', 40)]);
    for (const { child } of both) child.stdin.end('go');
    await Promise.all(both.map(({ closed }) => closed));
    const subjects = both.flatMap(({ said }) => said()).sort();
    expect(subjects).toHaveLength(80);
    expect(stored(root)).toEqual({ subjects, faults: [] });
  });

  test('a killed process loses no record that it had acknowledged', async () => {
    const root = folderWith({});
    const { child, closed, said } = await writer(root, 'a', Infinity);
    child.stdin.end('go');
    while (said().length < 10) await once(child.stdout, 'data');
    child.kill('SIGKILL');
    await closed;
    open(root).write('later');
    expect(stored(root).subjects).toEqual(expect.arrayContaining([...said(), 'later']));
  });

  test('a write cut short at any byte is reported, and costs only itself', () => {
    const { root, file } = withRecords('é', 'b🧾');
    const whole = fs.readFileSync(path.join(root, file));
    const start = whole.indexOf('\n') + 1;
    const first = whole.toString().indexOf('\n') + 1;
    for (let length = whole.length - 2; length > start; length--) {
      fs.truncateSync(path.join(root, file), length);
      expect(stored(root)).toMatchObject({ subjects: ['é'], faults: [{ span: { start: first } }] });
    }
  });

  test('a file that cannot be read is reported', () => {
    const { root, file } = withRecords('a');
    fs.truncateSync(path.join(root, file), 2 ** 25);
    expect(stored(root).faults).toMatchObject([{ message: expect.stringContaining('larger') }]);
  });

  test('a long run goes on in a new file', () => {
    const { root, run } = withRecords('a'.repeat(2 ** 20));
    run.write('b');
    expect(fs.readdirSync(path.join(root, '.grainline', kind))).toHaveLength(2);
  });

  test('the zeros that a power cut leaves cost no earlier record', () => {
    const { root, file } = withRecords('a');
    fs.appendFileSync(path.join(root, file), Buffer.alloc(4096));
    expect(stored(root)).toMatchObject({ subjects: ['a'], faults: [{ file: `${root}/${file}` }] });
  });

  test('conflict markers are reported, and both sides are read', () => {
    const { root, file, lines } = withRecords('a', 'b');
    write(root, file, ['<<<<<<< HEAD', lines[0], '=======', lines[1], '>>>>>>> topic'].join('\n'));
    const fault = { message: expect.stringContaining('conflict marker') };
    expect(stored(root)).toMatchObject({ subjects: ['a', 'b'], faults: [fault, fault, fault] });
  });

  test('a newer format is refused, and never written to', () => {
    const { root, run, file, lines } = withRecords('a');
    const newer = `${lines[0]}\n{"v":2,"type":"unheard_of"}\n`;
    write(root, file, newer);
    run.write('b');
    expect(stored(root)).toMatchObject({
      subjects: ['b'],
      faults: [{ message: expect.stringContaining('Upgrade Grainline') }],
    });
    expect(read(root, file)).toBe(newer);
  });

  test('a file that an editor saved as UTF-16 with CRLF is read', () => {
    const { root, file, lines } = withRecords('é', 'b');
    fs.writeFileSync(path.join(root, file), `\uFEFF${lines.join('\r\n')}`, 'utf16le');
    expect(stored(root)).toEqual({ subjects: ['b', 'é'], faults: [] });
  });
});
