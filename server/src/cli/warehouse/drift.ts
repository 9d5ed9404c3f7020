import { InvalidArgumentError, Option, type Command } from 'commander';
import { failOnOption, reading } from '../command';
import { repeatable } from '../flag-values';

export function registerDrift(program: Command): void {
  const drift = reading(
    program,
    'drift <before> <after>',
    'compare two snapshots of a table (CSV, Parquet or profiles) for changes of meaning',
  )
    .option('--model <name>', 'the source, seed or model that they are of (default: guessed)')
    .addOption(failOnOption())
    .option('--no-fail', 'the same as --fail-on never');
  withCsvFlags(drift).action(async (...args: Parameters<Runs['runDrift']>) => {
    await (await import('./drift-run')).runDrift(...args);
  });

  const profile = program
    .command('drift-profile <snapshot>')
    .description('sum up a CSV or Parquet snapshot, for drift to compare later')
    .option('--out <file>', 'write the profile there (default: to standard output)')
    .option('--no-members', 'leave out the members of categories, so that it holds no value');
  withCsvFlags(profile).action(async (...args: Parameters<Runs['runProfile']>) => {
    await (await import('./drift-run')).runProfile(...args);
  });
}

type Runs = typeof import('./drift-run');

function withCsvFlags(command: Command): Command {
  return command
    .option('--delimiter <character>', 'what parts the cells, or "tab" (default: found)', delimiter)
    .addOption(
      new Option('--decimal <mark>', 'the decimal mark, where the values do not tell').choices([
        'point',
        'comma',
      ]),
    )
    .addOption(
      new Option('--percent <meaning>', 'whether 15% is 0.15 or 15').choices([
        'fraction',
        'points',
      ]),
    )
    .option('--null <text>', 'one more spelling of NULL; may be repeated', repeatable);
}

function delimiter(text: string): string {
  if (text === 'tab' || text === '\\t') return '\t';
  if (/^[^"\r\n]$/u.test(text)) return text;
  throw new InvalidArgumentError('Give one character, or "tab".');
}
