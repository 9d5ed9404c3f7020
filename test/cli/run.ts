import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';

const CLI = path.resolve(process.env.GRAINLINE_CLI ?? 'dist/cli.js');

export type Files = Readonly<Record<string, string>>;

export interface Outcome {
  readonly code: number | null;
  readonly out: string;
  readonly err: string;
}

/** A folder that goes when the test ends. */
export function folderWith(files: Files): string {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-cli-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) write(root, name, text);
  return root;
}

export function write(root: string, name: string, text: string): void {
  fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  fs.writeFileSync(path.join(root, name), text);
}

export function read(root: string, name: string): string {
  return fs.readFileSync(path.join(root, name), 'utf8');
}

/** Runs the built command in `cwd`, away from the user's profiles and colour settings. */
export function grainline(
  cwd: string,
  args: string | readonly string[],
  env: Files = {},
  { closeOutput = false } = {},
): Promise<Outcome> {
  const child = spawn(
    process.execPath,
    [CLI, ...(typeof args === 'string' ? args.split(' ') : args)],
    {
      cwd,
      env: {
        ...process.env,
        NO_COLOR: undefined,
        FORCE_COLOR: undefined,
        // Some libraries colour a pipe when this is set.
        CI: 'true',
        DBT_PROFILES_DIR: path.join(cwd, '.profiles'),
        XDG_CACHE_HOME: path.join(cwd, '.cache'),
        ...env,
      },
    },
  );
  let [out, err] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text: string) => (out += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (err += text));
  if (closeOutput) child.stdout.destroy();
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve({ code, out, err }));
  });
}

export async function json<Report>(cwd: string, args: string): Promise<Report> {
  const { out, err } = await grainline(cwd, `${args} --format json`);
  expect(err).toBe('');
  return JSON.parse(out) as Report;
}

/** Exit 2, no result, and one line that says why. */
export async function refused(outcome: Promise<Outcome>, message: RegExp | string): Promise<void> {
  const { code, out, err } = await outcome;
  expect(err).toMatch(message);
  expect({ code, out, lines: err.trimEnd().split('\n').length }).toEqual({
    code: 2,
    out: '',
    lines: 1,
  });
}
