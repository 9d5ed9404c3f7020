import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const CLI = path.resolve(process.env.GRAINLINE_CLI ?? 'dist/cli.js');

export interface Usage {
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
}

export interface Run extends Usage {
  readonly wallSeconds: number;
  readonly output: string;
}

/** Linux counts CPU time for user programs in hundredths of a second. */
const TICKS_A_SECOND = 100;

/** Runs a program to its end under GNU time. */
export function timed(command: readonly string[], cwd: string): Run {
  const home = scratchFolder();
  const report = path.join(home, 'time.txt');
  const started = performance.now();
  const run = spawnSync('time', ['--format=%U %S %M', `--output=${report}`, ...command], {
    cwd,
    env: environment(home),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const wallSeconds = (performance.now() - started) / 1000;
  if (run.error) throw new Error(`GNU time is needed on PATH: ${run.error.message}`);
  if (run.status !== 0)
    throw new Error(`${command.join(' ')} failed:\n${(run.stdout + run.stderr).slice(-2000)}`);
  const figures = fs.readFileSync(report, 'utf8').trim().split('\n').at(-1) ?? '';
  const [user, system, kilobytes] = figures.split(' ').map(Number);
  const usage = { cpuSeconds: user + system, peakMegabytes: kilobytes / 1024 };
  return { ...usage, wallSeconds, output: run.stdout };
}

/** What a running process has used so far, over all its threads. */
export function usageOf(pid: number): Usage {
  const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const peak = /^VmHWM:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'));
  return {
    cpuSeconds: (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND,
    peakMegabytes: Number(peak?.[1]) / 1024,
  };
}

/** No cache of an earlier run, no key for judging, and no telemetry. */
export function environment(home: string): NodeJS.ProcessEnv {
  return {
    ...process.env,
    XDG_CACHE_HOME: home,
    TYPESAFE_API_KEY: '',
    OPENROUTER_API_KEY: '',
    TYPESAFE_BASE_URL: '',
    DO_NOT_TRACK: '1',
    DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
  };
}

let scratch: string | undefined;

/** An empty folder that is removed when the benchmark ends. */
export function scratchFolder(): string {
  if (scratch === undefined) {
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-bench-')));
    process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
    scratch = folder;
  }
  return fs.mkdtempSync(`${scratch}/`);
}
