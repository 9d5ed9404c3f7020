import { InvalidArgumentError, Option, type Command } from 'commander';
import { reading } from './command';
import { EXIT } from './exit';
import { githubReport } from './github';
import { openFromFlags, type ProjectFlags } from './open';
import { checkProject, jsonReport } from './report';
import { sarifReport } from './sarif';
import { print, printJson, warn } from './terminal';
import { textReport } from './text-report';

interface CheckFlags extends ProjectFlags {
  readonly failOn?: keyof typeof GATES;
  readonly fail: boolean;
  readonly minCoverage?: number;
}

/** The severities that reach each gate. */
const GATES = {
  never: [],
  error: ['error'],
  warning: ['error', 'warning'],
  warn: ['error', 'warning'],
  info: ['error', 'warning', 'info'],
} satisfies Record<string, string[]>;

export function registerCheck(program: Command): void {
  reading(program, 'check', 'report the findings', ['text', 'json', 'sarif', 'github'])
    .addOption(
      new Option(
        '--fail-on <severity>',
        'exit 1 on a finding this severe (default: error)',
      ).choices(['error', 'warning', 'warn', 'info', 'never']),
    )
    .option('--no-fail', 'the same as --fail-on never')
    .option('--min-coverage <percent>', 'exit 1 if fewer models were read in full', parsePercent)
    .action(runCheck);
}

function runCheck(dir: string | undefined, flags: CheckFlags): void {
  const checked = checkProject(openFromFlags(dir, flags));
  if (flags.format === 'json') printJson(jsonReport(checked));
  else if (flags.format === 'sarif') printJson(sarifReport(checked));
  else if (flags.format === 'github') print(githubReport(checked));
  else print(textReport(checked));
  const gate: readonly string[] =
    GATES[flags.fail ? (flags.failOn ?? checked.analysis.project.settings().fail_on) : 'never'];
  if (checked.findings.some(({ severity }) => gate.includes(severity)))
    process.exitCode = EXIT.gated;
  const { read, models } = checked.coverage;
  if (flags.minCoverage !== undefined && read * 100 < flags.minCoverage * models) {
    warn(
      `${read} of ${models} models were read in full, which is below --min-coverage ${flags.minCoverage}.`,
    );
    process.exitCode = EXIT.gated;
  }
}

function parsePercent(text: string): number {
  const percent = Number(/^(\d+(?:\.\d+)?)%?$/.exec(text)?.[1]);
  if (percent <= 100) return percent;
  throw new InvalidArgumentError('Give a number from 0 to 100.');
}
