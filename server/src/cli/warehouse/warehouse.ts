import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { emitQueries } from '../../warehouse/emit';
import { loadResults } from '../../warehouse/load';
import type { Query, Results } from '../../warehouse/query';
import {
  DEFAULT_TIMEOUT_SECONDS,
  runQueries,
  startsFor,
  type Progress,
  type RunOptions,
} from '../../warehouse/run';
import type { Analysis } from '../../workspace/analysis';
import { EXIT } from '../exit';
import { repeatable } from '../flag-values';
import type { ProjectFlags } from '../open';
import { CLEAR_LINE, print, printable, printJson, warn } from '../terminal';

/** The flags of every command that asks the warehouse. */
export interface WarehouseFlags extends ProjectFlags {
  readonly dbt?: string;
  readonly profilesDir?: string;
  readonly timeout: number;
  readonly dryRun?: boolean;
  readonly emit?: boolean;
  readonly load?: readonly string[];
}

/** Adds those flags to a command that `reading` made. */
export function querying(command: Command): Command {
  return command
    .option('--dbt <path>', 'the dbt program (default: GRAINLINE_DBT, or dbt on the PATH)')
    .option('--profiles-dir <folder>', 'where profiles.yml is, as in dbt')
    .option(
      '--timeout <seconds>',
      'give up on a query after this long',
      parseSeconds,
      DEFAULT_TIMEOUT_SECONDS,
    )
    .addOption(
      new Option('--dry-run', 'say what would be asked, and run nothing').conflicts([
        'emit',
        'load',
      ]),
    )
    .addOption(new Option('--emit', 'print the SQL, to run by hand').conflicts('load'))
    .option(
      '--load <file>',
      'read the results of that SQL, as CSV or JSON (repeatable)',
      repeatable,
    )
    .hook('preAction', (_, action) => {
      // Our own reading of the project must find the profile that dbt will use.
      const { profilesDir } = action.opts<WarehouseFlags>();
      if (profilesDir !== undefined) process.env.DBT_PROFILES_DIR = path.resolve(profilesDir);
    });
}

/**
 * Answers queries as the flags say: through dbt, or from the files of `--load`. For `--emit` and
 * `--dry-run` it prints, and gives undefined. For `alike`, see `emitQueries`.
 */
export async function ask(
  analysis: Analysis,
  queries: readonly Query[],
  flags: WarehouseFlags,
  { alike = false } = {},
): Promise<Results | undefined> {
  if (flags.emit) printSql(analysis, queries, alike);
  else if (flags.dryRun) printDryRun(analysis, queries, flags);
  else if (flags.load) return loadResults(flags.load, queries);
  else return withProgress(flags, (options) => runQueries(analysis.project, queries, options));
  return undefined;
}

/** Some failed queries are part of the result. A run in which every one failed has failed. */
export function exitOfResults({ outcomes, cancelled }: Results): number {
  if (cancelled) return EXIT.interrupted;
  const isAnswered =
    outcomes.size === 0 || [...outcomes.values()].some(({ kind }) => kind === 'rows');
  return isAnswered ? EXIT.done : EXIT.refused;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Does work that runs dbt, with progress on standard error. Ctrl-C cancels; a second ends it. */
export async function withProgress<Result>(
  { dbt, profilesDir, target, vars, timeout }: WarehouseFlags,
  work: (options: RunOptions) => Promise<Result>,
): Promise<Result> {
  const interrupt = new AbortController();
  const cancel = () => {
    if (interrupt.signal.aborted) process.exit(EXIT.interrupted);
    interrupt.abort();
    status('cancelling');
  };
  const onProgress = ({ done, total, running }: Progress) => {
    status(running === undefined ? 'starting dbt' : `${done + 1} of ${total}: ${running}`);
  };
  for (const signal of SIGNALS) process.on(signal, cancel);
  try {
    const { signal } = interrupt;
    return await work({
      dbt,
      profilesDir,
      target,
      vars,
      timeoutSeconds: timeout,
      signal,
      onProgress,
    });
  } finally {
    for (const signal of SIGNALS) process.off(signal, cancel);
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }
}

function status(text: string): void {
  const { isTTY, columns } = process.stderr;
  if (isTTY) process.stderr.write(CLEAR_LINE + printable(text).slice(0, (columns || Infinity) - 1));
  else warn(text);
}

function printSql(analysis: Analysis, queries: readonly Query[], alike: boolean): void {
  const script = emitQueries(analysis, queries, alike);
  process.stdout.write(script);
  if (script === '') warn('there is nothing to ask.');
  else
    warn(
      "check the tables' names, run this, save the result as CSV or JSON, and pass it to --load.",
    );
}

function printDryRun(
  { project }: Analysis,
  queries: readonly Query[],
  flags: WarehouseFlags,
): void {
  if (flags.format === 'json') {
    const listed = queries.map(({ id, label }) => ({ id, label }));
    printJson({ schemaVersion: SCHEMA_VERSION, dryRun: true, queries: listed });
  } else {
    print([...queries.map(({ label }) => `  ${printable(label)}`), dryRunNote(project, queries)]);
  }
}

export function dryRunNote(project: Analysis['project'], queries: readonly Query[]): string {
  const count = counted(queries.length, 'query', 'queries');
  const calls = counted(startsFor(project, queries), 'call');
  return printable(
    `Nothing was run. This would take ${count} in ${calls} of dbt show, on target ${project.target().name}. --emit prints the SQL.`,
  );
}

/** A timer cannot wait much longer than three weeks. */
const MAX_SECONDS = 1_000_000;

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_SECONDS) return seconds;
  throw new InvalidArgumentError('Give a number of seconds, such as 60.');
}
