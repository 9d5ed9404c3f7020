import { InvalidArgumentError, type Command } from 'commander';
import { BaselineError, openBaseline, type Baseline } from '../../workspace/comparison/baseline';
import { failOnOption, reading } from '../command';
import { EXIT, Refusal } from '../exit';
import { conventionsOf, requireValid } from './open-conventions';
import { githubReport } from './github';
import { openFromFlags, type Opened, type ProjectFlags } from '../open';
import { checkProject, jsonReport, reachesSeverity, type SeverityGate } from './report';
import { sarifReport } from './sarif';
import { print, printJson, warn } from '../terminal';
import { textReport } from './text-report';
import { seekWitnesses } from './witness';

interface CheckFlags extends ProjectFlags {
  readonly failOn?: SeverityGate;
  readonly fail: boolean;
  readonly minCoverage?: number;
  readonly baseline?: string;
  readonly listChecks?: boolean;
  readonly hints?: boolean;
  readonly witness?: boolean;
}

export function registerCheck(program: Command): void {
  reading(program, 'check', 'report the findings', ['text', 'json', 'sarif', 'github'])
    .addOption(failOnOption())
    .option('--no-fail', 'the same as --fail-on never')
    .option('--min-coverage <percent>', 'exit 1 if fewer models were read in full', parsePercent)
    .option(
      '--baseline <ref|dir>',
      'report only what is new since a git ref, a checkout or a dbt target',
    )
    .option('--hints', 'print every hint, however many there are')
    .option('--list-checks', 'say of each contract check and convention whether it was made')
    .option('--witness', 'show each finding going wrong on a handful of rows')
    .action(runCheck);
}

async function runCheck(dir: string | undefined, flags: CheckFlags): Promise<void> {
  if (flags.witness && !['text', 'json'].includes(flags.format))
    throw new Refusal(
      `--witness needs --format text or json, as ${flags.format} has no place for tables.`,
    );
  const opened = openFromFlags(dir, flags);
  const conventions = await conventionsOf(opened);
  const bare = checkProject(opened, baselineOf(opened, flags), conventions);
  const checked = flags.witness ? { ...bare, witnesses: await seekWitnesses(bare) } : bare;
  const gate = flags.failOn ?? checked.analysis.project.settings().fail_on;
  const hints = flags.hints ?? flags.witness ?? gate === 'info';
  if (flags.format === 'json') printJson(jsonReport(checked));
  else if (flags.format === 'sarif') printJson(sarifReport(checked));
  else if (flags.format === 'github') print(githubReport(checked));
  else print(textReport(checked, { ...flags, hints }));
  if (flags.fail && reachesSeverity(checked, gate)) process.exitCode = EXIT.gated;
  const { read, models } = checked.coverage;
  if (flags.minCoverage !== undefined && read * 100 < flags.minCoverage * models) {
    warn(
      `${read} of ${models} models were read in full, which is below --min-coverage ${flags.minCoverage}.`,
    );
    process.exitCode = EXIT.gated;
  }
  // Last, so that a mistake there does not hide what else was found.
  if (conventions) requireValid(conventions, opened);
}

function baselineOf({ analysis }: Opened, { baseline }: CheckFlags): Baseline | undefined {
  try {
    return baseline === undefined
      ? undefined
      : openBaseline(analysis, baseline, { findings: true });
  } catch (error) {
    throw error instanceof BaselineError ? new Refusal(`--baseline: ${error.message}`) : error;
  }
}

function parsePercent(text: string): number {
  const percent = Number(/^(\d+(?:\.\d+)?)%?$/.exec(text)?.[1]);
  if (percent <= 100) return percent;
  throw new InvalidArgumentError('Give a number from 0 to 100.');
}
