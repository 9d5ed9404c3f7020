import type { Command } from 'commander';
import type { ConventionsReport } from '../../../../shared/src/conventions-report';
import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { CONFIG_NAMES } from '../../conventions/config/find';
import { classOf, survey, type Tally } from '../../conventions/survey';
import type { Analysis } from '../../workspace/analysis';
import type { Finding } from '../../workspace/findings/findings';
import { relativePath } from '../../workspace/reported';
import { failOnOption, reading } from '../command';
import { EXIT, Refusal } from '../exit';
import { openFromFlags, type ProjectFlags } from '../open';
import { conventionsOf, requireValid } from './open-conventions';
import { inFileOrder, isLive, reachesSeverity, reportedFinding, scopeOf } from './report';
import type { SeverityGate } from './report';
import { table } from '../table';
import { colour, highlighted, print, printable, printJson } from '../terminal';
import { findingText, tallyText } from './text-report';

interface ConventionsFlags extends ProjectFlags {
  readonly failOn?: SeverityGate;
  readonly fail: boolean;
}

interface Surveyed {
  readonly analysis: Analysis;
  readonly config: string;
  readonly tallies: readonly Tally[];
  readonly findings: readonly Finding[];
  readonly suppressed: readonly Finding[];
}

export function registerConventions(program: Command): void {
  reading(program, 'conventions', "run a team's dbt-bouncer checks, with no artifacts")
    .option('--config-file <file>', "dbt-bouncer's configuration (default: the project's)")
    .addOption(failOnOption())
    .option('--no-fail', 'the same as --fail-on never')
    .action(runConventions);
}

async function runConventions(dir: string | undefined, flags: ConventionsFlags): Promise<void> {
  // A package may have only macros, or only sources.
  const opened = openFromFlags(dir, flags, { needsModel: false });
  const { analysis } = opened;
  const conventions = await conventionsOf(opened);
  const file = conventions?.file()?.file;
  if (!conventions || file === undefined) throw new Refusal(whyNone(analysis));
  requireValid(conventions, opened);
  if (conventions.config().entries.length === 0)
    throw new Refusal(`${relativePath(analysis, file)} lists no checks.`);
  const { findings: all, tallies } = survey(conventions, scopeOf(opened));
  const sorted = all.toSorted(inFileOrder);
  const surveyed = {
    ...{ analysis, config: relativePath(analysis, file), tallies },
    findings: sorted.filter(isLive),
    suppressed: sorted.filter((finding) => !isLive(finding)),
  };
  if (flags.format === 'json') printJson(jsonOf(surveyed));
  else print(textOf(surveyed));
  const gate = flags.failOn ?? analysis.project.settings().fail_on;
  if (flags.fail && reachesSeverity(surveyed, gate)) process.exitCode = EXIT.gated;
}

function whyNone({ project }: Analysis): string {
  return project.settings().conventions === false
    ? 'grainline.yml turns conventions off. Name a configuration with --config-file.'
    : `no dbt-bouncer configuration (${CONFIG_NAMES.join(', ')}) in ${project.root} or above it. ` +
        'Name one with --config-file, or try `grainline practices`, which needs none.';
}

function jsonOf({ analysis, config, tallies, findings, suppressed }: Surveyed): ConventionsReport {
  const reported = (finding: Finding) => ({
    ...reportedFinding(analysis, finding),
    resource: finding.node.id,
  });
  return {
    schemaVersion: SCHEMA_VERSION,
    config,
    checks: tallies.map((tally) => ({
      ...classOf(tally),
      code: tally.entry.check?.code,
      passed: tally.passed,
      failed: tally.failed.map(({ id }) => id),
      notRun: tally.notRun.map(({ subject, reason }) => ({ resource: subject.id, reason })),
    })),
    findings: findings.map(reported),
    suppressed: suppressed.map(reported),
  };
}

function textOf(surveyed: Surveyed): string[] {
  const { analysis, config, tallies, findings } = surveyed;
  const rows = tallies.map((tally) => {
    const { name, status, reason } = classOf(tally);
    const outcome = status === 'checked' ? (tally.failed.length > 0 ? 'failed' : 'passed') : status;
    return [printable(name), outcome.replace('_', ' '), highlighted(reason)];
  });
  const skipped = tallies.filter((tally) => classOf(tally).status === 'not_run').length;
  const rest = skipped > 0 ? `; ${skipped} not run, or not on every resource` : '';
  return [
    ...findings.flatMap((finding) => [...findingText(analysis, finding), '']),
    colour.bold(printable(config)),
    ...table(rows),
    '',
    `${tallyText(surveyed)} ${counted(tallies.length, 'check')}${rest}.`,
  ];
}
