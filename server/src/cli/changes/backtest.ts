import { InvalidArgumentError, type Command } from 'commander';
import { backtest } from '../../workspace/history/backtest';
import { backtestReport, backtestText } from './backtest-report';
import { reading } from '../command';
import { openFromFlags, type ProjectFlags } from '../open';
import { CLEAR_LINE, print, printJson, warn } from '../terminal';

interface BacktestFlags extends ProjectFlags {
  readonly range: string;
  readonly maxCommits: number;
}

/** A few minutes on a large project. */
const DEFAULT_MAX_COMMITS = 1000;
/** How often progress is shown: on a terminal, where it overwrites itself, and in a log. */
const PROGRESS_MS = { terminal: 200, log: 10_000 };

export function registerBacktest(program: Command): void {
  reading(program, 'backtest', 'replay git history: which findings appeared and were later fixed')
    .option('--range <range>', 'a ref, or FROM..TO', 'HEAD')
    .option('--max-commits <count>', 'only the latest this many', parseCount, DEFAULT_MAX_COMMITS)
    .action(runBacktest);
}

function runBacktest(dir: string | undefined, flags: BacktestFlags): void {
  const { analysis } = openFromFlags(dir, flags);
  const report = backtestReport(analysis, backtest(analysis, { ...flags, progress: progress() }));
  if (flags.format === 'json') printJson(report);
  else print(backtestText(report));
}

function progress(): (done: number, total: number) => void {
  const { stderr } = process;
  let shown = Date.now();
  return (done, total) => {
    if (stderr.isTTY && done === total) stderr.write(CLEAR_LINE);
    if (done === total || Date.now() - shown < PROGRESS_MS[stderr.isTTY ? 'terminal' : 'log'])
      return;
    shown = Date.now();
    if (stderr.isTTY) stderr.write(`\rReplayed ${done} of ${total} commits`);
    else warn(`replayed ${done} of ${total} commits`);
  };
}

function parseCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number above 0.');
}
