import { counted, withThousands } from '../../../../shared/src/counted';
import { SEVERITIES } from '../../../../shared/src/severity';
import { grouped } from '../../../../shared/src/grouped';
import type { Severity } from '../../rules/rule';
import type { Analysis } from '../../workspace/analysis';
import type { CoverageGap } from '../../workspace/coverage';
import type { Finding } from '../../workspace/findings/findings';
import { faultText, gapText } from '../open';
import type { Checked } from './report';
import { table } from '../table';
import { codeFrame, colour, highlighted, printable, shortList } from '../terminal';
import { witnessText } from './witness';

const PAINT: Readonly<Record<Severity, (text: string) => string>> = {
  error: colour.red,
  warning: colour.yellow,
  info: colour.blue,
};

const STATUSES = { checked: 'checked', not_applicable: 'not applicable', not_run: 'not run' };

/** The rest are in the JSON. */
const MAX_GAPS = 20;
const MAX_NOT_RUN = 5;

/** More hints than this would bury the errors among them, so they are only counted. */
const MAX_HINTS = 10;

export function textReport(checked: Checked, { listChecks = false, hints = false } = {}): string[] {
  const { analysis, coverage } = checked;
  const minor = checked.findings.filter(({ severity }) => severity === 'info');
  const isFolded = !hints && minor.length > MAX_HINTS;
  const findings = checked.findings.filter(({ severity }) => !isFolded || severity !== 'info');
  const gaps = coverage.gaps.toSorted(
    (a, b) => Number(a.status === 'partial') - Number(b.status === 'partial'),
  );
  return [
    ...findings.flatMap((finding) => [
      ...findingText(analysis, finding),
      ...witnessText(checked.witnesses?.get(finding)),
      '',
    ]),
    ...(isFolded ? hintsTable(minor) : []),
    ...gapLines(analysis, gaps),
    ...(listChecks ? checksTable(checked) : checksLine(checked)),
    ...heldLines(checked).map(colour.yellow),
    `${tallyText(checked)} ${coverageText(checked)}`,
  ];
}

/** A blank line ends them, if there are any. */
export function gapLines(analysis: Analysis, gaps: readonly CoverageGap[]): string[] {
  if (gaps.length === 0) return [];
  const more = gaps.length - MAX_GAPS;
  return [
    ...gaps
      .slice(0, MAX_GAPS)
      .map((gap) => `${colour.dim(gap.status.padEnd(7))} ${printable(gapText(analysis, gap))}`),
    ...(more > 0 ? [`and ${more} more; --format json lists them all`] : []),
    '',
  ];
}

function hintsTable(hints: readonly Finding[]): string[] {
  const rows = [...grouped(hints, ({ rule }) => rule)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([rule, { length }]) => [rule, withThousands(length)]);
  return [`${colour.bold('Hints')} (--hints prints them)`, ...table(rows), ''];
}

function checksTable({ checks = [] }: Checked): string[] {
  const rows = checks.map(({ name, status, reason }) => [
    name,
    STATUSES[status],
    highlighted(reason),
  ]);
  return [colour.bold('Checks'), ...table(rows), ''];
}

/** Only a check that applies and could not be made is worth a line of an ordinary report. */
function checksLine({ checks = [] }: Checked): string[] {
  const names = [
    ...new Set(checks.filter(({ status }) => status === 'not_run').map(({ name }) => name)),
  ];
  if (names.length === 0) return [];
  return [colour.dim(`Not run: ${shortList(names, MAX_NOT_RUN)}. --list-checks says why.`)];
}

/** One line for each family whose findings the settings would fail, had it earned the gate. */
export function heldLines({ findings }: Pick<Checked, 'findings'>): string[] {
  const held = new Map(
    findings.flatMap(({ judged }) => (judged?.held ? [[judged.family, judged.held] as const] : [])),
  );
  return [...held].map(([family, { verdicts, needed }]) => {
    const count = findings.filter(({ judged }) => judged?.held && judged.family === family).length;
    return (
      `fail acts as queue for ${counted(count, 'judged finding')}: ${family} has ${verdicts} of ` +
      `the ${needed} human verdicts that it needs. Give them with \`grainline review\`.`
    );
  });
}

export function findingText(
  analysis: Analysis,
  { rule, severity, place, message, related }: Finding,
): string[] {
  const paint = PAINT[severity];
  const at = ({ file, ...span }: Finding['place']) =>
    printable(faultText(analysis, { file, span, message: '' })).trimEnd();
  return [
    `${colour.cyan(at(place))} ${colour.bold(paint(severity))} ${colour.dim(rule)}`,
    `  ${highlighted(message)}`,
    ...codeFrame(analysis.lines(place.file), place, paint),
    ...related.map((each) => `  ${colour.dim(at(each.place))} ${highlighted(each.message)}`),
  ];
}

export function tallyText({
  findings,
  suppressed,
  baseline,
}: Pick<Checked, 'findings' | 'suppressed' | 'baseline'>): string {
  const fresh = baseline ? 'new ' : '';
  const tally = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count === 0
      ? []
      : [PAINT[severity](counted(count, fresh + (severity === 'info' ? 'hint' : severity)))];
  });
  const silenced = suppressed.length > 0 ? ` (${suppressed.length} suppressed)` : '';
  const old = baseline
    ? `; ${withThousands(baseline.existing)} already in ${printable(baseline.name)}`
    : '';
  return `${tally.join(', ') || colour.green(`No ${fresh}findings`)}${silenced}${old}.`;
}

export function coverageText({
  analysis,
  coverage: { models, read, partial, unread },
}: Checked): string {
  const { dialect, from } = analysis.project.engine();
  const rest = [partial > 0 && `${partial} more in part`, unread > 0 && `${unread} unread`].filter(
    Boolean,
  );
  const language =
    from === undefined ? 'generic SQL (nothing names the dialect; see --dialect)' : dialect.name;
  return `Read ${withThousands(read)} of ${counted(models, 'model')} as ${language}${rest.map((part) => `, ${String(part)}`).join('')}.`;
}
