import path from 'node:path';
import type { Row } from '../table';
import { figure, median } from './figures';
import { CLI, timed, type Run } from './processes';

export interface ColdOptions {
  readonly runs: number;
  readonly dblect?: string;
  readonly dbt?: string;
  /** A copy of the project that dbt can compile. Default: the project itself. */
  readonly compiled?: string;
}

export type Cost = Omit<Run, 'output'>;

/** The median of several runs of `check`, each a new process with no cache. */
export function coldCheck(root: string, runs: number): Cost & { readonly models: number } {
  const command = [process.execPath, CLI, 'check', '--format', 'json', '--no-fail', root];
  const all = Array.from({ length: runs }, () => timed(command, root));
  const { coverage } = JSON.parse(all[0].output) as { coverage: { models: number } };
  return {
    models: coverage.models,
    cpuSeconds: median(all.map((run) => run.cpuSeconds)),
    wallSeconds: median(all.map((run) => run.wallSeconds)),
    peakMegabytes: median(all.map((run) => run.peakMegabytes)),
  };
}

export function measureCold(root: string, options: ColdOptions): Row[] {
  const ours = coldCheck(root, options.runs);
  const costs = [['grainline check', ours] as const, ...peerCosts(root, options)];
  return costs.map(([program, cost]) => ({
    project: path.basename(root),
    models: ours.models,
    program,
    'CPU s': figure(cost.cpuSeconds),
    'wall s': figure(cost.wallSeconds),
    'peak MB': figure(cost.peakMegabytes),
    'times our CPU': figure(cost.cpuSeconds / ours.cpuSeconds),
    'times our wall': figure(cost.wallSeconds / ours.wallSeconds),
  }));
}

function peerCosts(root: string, { dbt, dblect, compiled = root }: ColdOptions): [string, Cost][] {
  const flags = ['--no-version-check', '--no-partial-parse', '--profiles-dir', '.'];
  const compile = dbt === undefined ? undefined : timed([dbt, 'compile', ...flags], compiled);
  if (dblect === undefined) return compile ? [['dbt compile', compile]] : [];
  const check = timed(
    [dblect, 'check', '--no-fail', '--manifest', 'target/manifest.json'],
    compiled,
  );
  if (!compile) return [['dblect check', check]];
  const both = {
    cpuSeconds: compile.cpuSeconds + check.cpuSeconds,
    wallSeconds: compile.wallSeconds + check.wallSeconds,
    peakMegabytes: Math.max(compile.peakMegabytes, check.peakMegabytes),
  };
  return [
    ['dblect check', check],
    ['dbt compile, then dblect', both],
  ];
}
