import { counted, withThousands } from '../../../../shared/src/counted';
import type { DriftFinding, DriftReport } from '../../../../shared/src/drift-report';
import type { ReportPlace } from '../../../../shared/src/report';
import type { Analysis } from '../../workspace/analysis';
import { codeFrame, colour, highlighted, printable } from '../terminal';

const PAINT = { error: colour.red, warning: colour.yellow, info: colour.blue };

export function driftText(report: DriftReport, analysis: Analysis | undefined): string[] {
  const { findings, suppressed, notes, before, after, model } = report;
  const tally = findings.length === 0 ? 'No findings' : counted(findings.length, 'finding');
  const silenced = suppressed.length > 0 ? ` (${suppressed.length} suppressed)` : '';
  const table = model === null ? '' : ` of ${printable(model)}`;
  const rows = `${counted(before.rows, 'row')} before, ${withThousands(after.rows)} after`;
  return [
    ...findings.flatMap((finding) => [...findingText(finding, after.path, analysis), '']),
    ...notes.map(({ message }) => `${colour.dim('note')} ${highlighted(message)}`),
    ...(notes.length > 0 ? [''] : []),
    `${tally}${silenced} in ${counted(report.columns, 'column')}${table}: ${rows}.`,
  ];
}

function findingText(finding: DriftFinding, file: string, analysis: Analysis | undefined) {
  const { path, range, severity, rule, kind, message, related } = finding;
  const paint = PAINT[severity];
  const where = path !== undefined && range ? placeText({ path, range }) : printable(file);
  const lines = [
    `${colour.cyan(`${where}:`)} ${colour.bold(paint(severity))} ${colour.dim(rule)}`,
    `  ${highlighted(message)}`,
  ];
  if (analysis && range && kind === 'new_member') {
    const text = analysis.lines(`${analysis.project.root}/${path ?? ''}`);
    const offset = ({ line, column }: typeof range.start) => text.span(line - 1).start + column - 1;
    lines.push(...codeFrame(text, { start: offset(range.start), end: offset(range.end) }, paint));
  }
  return [
    ...lines,
    ...related.map((each) => `  ${colour.dim(`${placeText(each)}:`)} ${each.message}`),
  ];
}

function placeText({ path, range: { start } }: ReportPlace): string {
  return `${printable(path)}:${start.line}:${start.column}`;
}
