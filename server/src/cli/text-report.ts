import type { Severity } from '../rules/rule';
import type { Analysis } from '../workspace/analysis';
import type { Finding } from '../workspace/findings';
import { faultText } from './open';
import type { Checked } from './report';
import { codeFrame, colour, counted, highlighted, printable } from './terminal';

const PAINT: Readonly<Record<Severity, (text: string) => string>> = {
  error: colour.red,
  warning: colour.yellow,
  info: colour.blue,
};

/** The rest are in the JSON. */
const MAX_GAPS = 20;

export function textReport(checked: Checked): string[] {
  const { analysis, findings, coverage } = checked;
  const gaps = coverage.gaps
    .toSorted((a, b) => Number(a.status === 'partial') - Number(b.status === 'partial'))
    .slice(0, MAX_GAPS)
    .map(
      (gap) =>
        `${colour.dim(gap.status.padEnd(7))} ${printable(faultText(analysis, { ...gap, message: gap.reason }))}`,
    );
  if (coverage.gaps.length > MAX_GAPS)
    gaps.push(`and ${coverage.gaps.length - MAX_GAPS} more; --format json lists them all`);
  return [
    ...findings.flatMap((finding) => [...findingText(analysis, finding), '']),
    ...(gaps.length > 0 ? [...gaps, ''] : []),
    `${tallyText(checked)} ${coverageText(checked)}`,
  ];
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

export function tallyText({ findings, suppressed }: Checked): string {
  const tally = (['error', 'warning', 'info'] as const).flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count === 0
      ? []
      : [PAINT[severity](counted(count, severity === 'info' ? 'hint' : severity))];
  });
  const silenced = suppressed.length > 0 ? ` (${suppressed.length} suppressed)` : '';
  return `${tally.join(', ') || colour.green('No findings')}${silenced}.`;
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
  return `Read ${read.toLocaleString('en-US')} of ${counted(models, 'model')} as ${language}${rest.map((part) => `, ${String(part)}`).join('')}.`;
}
